-- Writes out all that can be reached from the state, and builds it again.
--
-- A function is written as its place in the script and its upvalues, so a save holds no code.
-- Layout: the number of nodes; for each in the order of their making, what it is; then for each, its contents.

local R = ...
local host, native, S, fixed = R.host, R.native, R.S, R.fixed
local type, rawget, rawset, pack, unpack, math_type = type, rawget, rawset, string.pack, string.unpack, math.type
local getupvalue, upvalueid, metatable_of, char, byte = debug.getupvalue, debug.upvalueid, debug.getmetatable, string.char, string.byte

local NIL, FALSE, TRUE, WHOLE, NUMBER, TEXT, SAME_TEXT, FIXTURE, NODE, SMALL = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
local TABLE, DEAD_COROUTINE = -1, -2
local checkpoint = {}

local function upvalue_count(closure) return debug.getinfo(closure, "u").nups end

-- All the nodes, with what each is and the keys of each table; or nil and what cannot be written.
local function gather(root)
  local nodes, sorts, keys = { root }, { [root] = TABLE }, {}
  local obstacle
  local function reach(value)
    local kind = type(value)
    if kind == "string" or kind == "number" or kind == "boolean" or kind == "nil" or sorts[value] or fixed[value] then return end
    local sort = kind == "table" and TABLE
      or kind == "function" and host.identify(value)
      or kind == "thread" and native.status(value) == "dead" and not debug.getinfo(value, 0, "l") and DEAD_COROUTINE
    if sort then
      nodes[#nodes + 1], sorts[value] = value, sort
    else
      obstacle = kind == "thread" and "a coroutine that has not ended" or "an iterator, or a function from `coroutine.wrap`"
    end
  end
  local at = 1
  while nodes[at] and not obstacle do
    local node = nodes[at]
    if sorts[node] == TABLE then
      keys[node] = R.keys_of(node, true)
      for _, key in ipairs(keys[node]) do
        reach(key)
        reach(rawget(node, key))
      end
      reach(metatable_of(node))
    elseif sorts[node] >= 0 then
      for place = 1, upvalue_count(node) do reach((select(2, getupvalue(node, place)))) end
    end
    at = at + 1
  end
  if obstacle then return nil, obstacle end
  return R.keys_of(sorts), sorts, keys
end

function checkpoint.take()
  local root = {}
  for key, value in next, S do root[key] = value end
  root.labels = nil
  local nodes, sorts, keys = gather(root)
  if not nodes then return nil, sorts end
  local out, size, places, texts, text_count, cells, cell_count = {}, 0, {}, {}, 0, {}, 0
  local function put(piece)
    size = size + 1
    out[size] = piece
  end
  local function count(number)
    while number >= 128 do
      put(char(number & 127 | 128))
      number = number >> 7
    end
    put(char(number))
  end
  local function write(value)
    local kind = type(value)
    if kind == "string" and texts[value] then
      put(char(SAME_TEXT))
      count(texts[value])
    elseif kind == "string" then
      text_count = text_count + 1
      texts[value] = text_count
      put(char(TEXT))
      count(#value)
      put(value)
    elseif kind == "number" and math_type(value) == "integer" then
      if value >= 0 and value < 1 << 48 then count(SMALL + value) else put(pack("<Bi8", WHOLE, value)) end
    elseif kind == "number" then
      put(value ~= value and pack("<Bi8", NUMBER, 0x7ff8 << 48) or pack("<Bd", NUMBER, value))
    elseif not value or value == true then
      put(char(value == nil and NIL or value and TRUE or FALSE))
    else
      put(char(fixed[value] and FIXTURE or NODE))
      count(fixed[value] or places[value])
    end
  end
  write(#nodes)
  for place, node in ipairs(nodes) do
    places[node] = place
    count(sorts[node] - DEAD_COROUTINE)
  end
  for _, node in ipairs(nodes) do
    if sorts[node] == TABLE then
      for _, key in ipairs(keys[node]) do
        write(key)
        write(rawget(node, key))
      end
      write(nil)
      write(metatable_of(node))
    elseif sorts[node] >= 0 then
      for place = 1, upvalue_count(node) do
        local cell = upvalueid(node, place)
        count(cells[cell] or 0)
        if not cells[cell] then
          cell_count = cell_count + 1
          cells[cell] = cell_count
          write((select(2, getupvalue(node, place))))
        end
      end
    end
  end
  for _, all in ipairs { nodes, R.fixtures } do
    for _, value in ipairs(all) do
      if S.labels[value] then
        write(value)
        write(S.labels[value])
      end
    end
  end
  write(nil)
  write(root)
  return native.concat(out)
end

-- Gives the length of the longest text.
function checkpoint.rebuild(bytes)
  R.clear()
  local at, nodes, sorts, texts, holders, holder_places, longest = 1, {}, {}, {}, {}, {}, 0
  local function count()
    local number, shift = 0, 0
    repeat
      local part = byte(bytes, at)
      number, shift, at = number | (part & 127) << shift, shift + 7, at + 1
    until part < 128
    return number
  end
  local function read()
    local tag, value = count(), nil
    if tag >= SMALL then return tag - SMALL end
    if tag == NODE then return nodes[count()] end
    if tag == SAME_TEXT then return texts[count()] end
    if tag == FIXTURE then return R.fixtures[count()] end
    if tag == TEXT then
      local length = count()
      value, at, longest = native.sub(bytes, at, at + length - 1), at + length, math.max(longest, length)
      texts[#texts + 1] = value
    elseif tag >= WHOLE then
      value, at = unpack(tag == WHOLE and "<i8" or "<d", bytes, at)
    elseif tag ~= NIL then
      value = tag == TRUE
    end
    return value
  end
  for place = 1, read() do
    local sort = count() + DEAD_COROUTINE
    local node = sort == TABLE and {} or sort == DEAD_COROUTINE and native.create(read) or host.instantiate(sort)
    if sort == DEAD_COROUTINE then native.close(node) elseif sort >= 0 then debug.setupvalue(node, 1, nil) end
    nodes[place], sorts[place] = node, sort
  end
  local metatables = {}
  for place, node in ipairs(nodes) do
    if sorts[place] == TABLE then
      for key in read do rawset(node, key, read()) end
      metatables[node] = read()
    elseif sorts[place] >= 0 then
      for upvalue = 1, upvalue_count(node) do
        local cell = count()
        if cell > 0 then
          debug.upvaluejoin(node, upvalue, holders[cell], holder_places[cell])
        else
          holders[#holders + 1], holder_places[#holders + 1] = node, upvalue
          debug.setupvalue(node, upvalue, read())
        end
      end
    end
  end
  for node, meta in next, metatables do
    local finaliser = rawget(meta, "__gc")
    debug.setmetatable(node, rawset(meta, "__gc", nil))
    rawset(meta, "__gc", finaliser)
  end
  local labels = R.new_labels()
  for value in read do labels[value] = read() end
  for key, value in next, read() do S[key] = value end
  S.labels = labels
  R.use_strings(S.strings)
  return longest
end

return checkpoint
