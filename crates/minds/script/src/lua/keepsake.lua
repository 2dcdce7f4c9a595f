-- Hands a script's variables on to a changed script, by name.
--
-- A survey lists the globals and the upvalues of functions, and the fields of their tables, each with its path.
-- What differs from the survey of a script that was only set up is kept. So a constant takes its new value.

local R = ...
local host, native, base, S = R.host, R.native, R.base, R.S
local type, rawget, pack, unpack, metatable_of = type, rawget, string.pack, string.unpack, debug.getmetatable

local DEEPEST, DEEPEST_PATH, MOST_PLACES, LONGEST = 200, 6, 100000, 1 << 26
local MOST_SHOWN, MOST_FIELDS = 20000, 500
local keepsake = {}
-- Each table's text in the present survey, or false if it has none or is being written.
local written

-- Plain data as text; or nil for functions, coroutines, metatables and cycles.
local function plain(value, depth)
  local kind = type(value)
  if kind == "string" then return pack("<c1s4", "s", value) end
  if kind == "number" then return math.type(value) == "integer" and pack("<c1i8", "i", value) or pack("<c1d", "d", value) end
  if kind == "boolean" or kind == "nil" then return value and "t" or value == false and "f" or "n" end
  if kind ~= "table" or R.fixed[value] or depth == DEEPEST then return nil end
  if written[value] ~= nil then return written[value] or nil end
  local meta = metatable_of(value)
  if rawequal(meta, R.Percept) and rawget(value, "#id") then return pack("<c1i8", "o", rawget(value, "#id")) end
  if meta and not rawequal(meta, R.Percept) then return nil end
  local parts, length = { meta and "e" or "{" }, 0
  written[value] = false
  for _, key in ipairs((R.keys_of(value, true))) do
    local name = plain(key, (depth or 0) + 1)
    local item = name and plain(rawget(value, key), (depth or 0) + 1)
    if not item or length > LONGEST then return nil end
    parts[#parts + 1], length = name .. item, length + #name + #item
  end
  written[value] = native.concat(parts) .. "n"
  return written[value]
end

local FORMS = { s = "<s4", i = "<i8", d = "<d", o = "<i8" }

local function decode(bytes, at)
  local tag, value = native.sub(bytes, at, at), nil
  if FORMS[tag] then
    value, at = unpack(FORMS[tag], bytes, at + 1)
    return tag == "o" and R.object_of(value, true) or value, at
  end
  if tag == "n" then return nil, at + 1 end
  if tag == "t" or tag == "f" then return tag == "t", at + 1 end
  assert(tag == "{" or tag == "e", "the keepsake is damaged")
  local new, key = {}, nil
  key, at = decode(bytes, at + 1)
  while key ~= nil do
    new[key], at = decode(bytes, at)
    key, at = decode(bytes, at)
  end
  return setmetatable(new, tag == "e" and R.Percept or nil), at
end

-- The variables, each with a `name` that is its own, the `title` that its author knows, its `value`, and `set`.
local function variables()
  local found, seen, counts, queue = {}, {}, {}, { S.environment, S.handlers, S.modules, S.timers, S.standing, S.tasks }
  local environment = S.environment
  for _, name in ipairs(R.manifest.assigned) do
    found[#found + 1] = { name = name, title = name, value = rawget(environment, name), set = function(new) rawset(environment, name, new) end }
  end
  for _, node in ipairs(queue) do
    local function reach(value)
      if (type(value) == "table" or type(value) == "function") and not seen[value] and not R.fixed[value] then
        seen[value], queue[#queue + 1] = true, value
      end
    end
    if type(node) == "table" then
      for _, key in ipairs((R.keys_of(node))) do reach(rawget(node, key)) end
      reach(metatable_of(node))
    elseif host.identify(node) then
      local about = debug.getinfo(node, "Su")
      for place = 1, about.nups do
        local title, value = debug.getupvalue(node, place)
        local cell, name = debug.upvalueid(node, place), (host.module_of(about.short_src) .. ":" .. title)
        if title ~= "_ENV" and not seen[cell] then
          seen[cell], counts[name] = true, (counts[name] or 0) + 1
          local function set(new) debug.setupvalue(node, place, new) end
          found[#found + 1] = { name = name .. ":" .. counts[name], title = title, value = value, set = set }
          reach(value)
        end
      end
    end
  end
  return found
end

local function is_record(value)
  if type(value) ~= "table" or R.fixed[value] then return false end
  local meta = metatable_of(value)
  if rawequal(meta, R.Percept) or rawequal(meta, R.Handle) then return false end
  if not plain(value) then return true end
  for key in next, value do
    if type(key) ~= "string" then return false end
  end
  return true
end

-- What tells one piece of code from another: a function's place, or those of a table's functions.
local function signature(value)
  if type(value) == "function" then return "function " .. (host.identify(value) or -(R.fixed[value] or 0)) end
  if type(value) ~= "table" or rawequal(metatable_of(value), R.Handle) then return "other" end
  local parts = { metatable_of(value) and "object" or "table" }
  for _, key in ipairs((R.keys_of(value))) do
    if type(rawget(value, key)) == "function" then parts[#parts + 1] = signature(rawget(value, key)) end
  end
  return native.concat(parts, " ")
end

-- Every variable and field, parents first, and the same by name. `mark` is equal where nothing has changed.
local function survey()
  local places, named = variables(), {}
  written = {}
  for _, place in ipairs(places) do
    local value, depth = place.value, place.depth or 0
    place.is_record = depth < DEEPEST_PATH and #places < MOST_PLACES and is_record(value)
    place.data = not place.is_record and plain(value) or nil
    place.mark, named[place.name] = place.data or signature(value), place
    local ancestor = place.parent
    while ancestor and not rawequal(ancestor.value, value) do ancestor = ancestor.parent end
    for _, key in ipairs(place.is_record and not ancestor and R.keys_of(value) or {}) do
      local step = plain(key)
      local title = place.title .. (type(key) == "string" and "." .. key or "[" .. (tonumber(key) or type(key)) .. "]")
      places[#places + 1] = {
        name = place.name .. "\0" .. (step or "?"), title = title, value = rawget(value, key), parent = place,
        key = step, depth = depth + 1, set = function(new) rawset(value, key, new) end,
      }
    end
  end
  return places, named
end

-- For a reader: the variables that are not functions, and their fields, each as its depth, its name and its value.
function keepsake.show()
  local lines, open = {}, {}
  local function add(depth, name, value)
    local kind = type(value)
    if kind == "function" or #lines >= MOST_SHOWN then return end
    local meta, text = kind == "table" and metatable_of(value), kind
    if kind == "string" then
      text = '"' .. native.sub(value, 1, 200) .. (#value > 200 and '..."' or '"')
    elseif kind == "number" or kind == "boolean" or kind == "nil" then
      text = native.tostring(value)
    elseif rawequal(meta, R.Handle) then
      text = "a handle, " .. rawget(value, "status")
    elseif rawequal(meta, R.Percept) and rawget(value, "#id") then
      text = "#" .. rawget(value, "#id")
    end
    lines[#lines + 1] = { depth, name, text }
    if text ~= "table" or open[value] or R.fixed[value] or depth == DEEPEST_PATH then return end
    open[value] = true
    for at, key in ipairs((R.keys_of(value))) do
      if at > MOST_FIELDS then break end
      add(depth + 1, (type(key) == "string" or type(key) == "number") and native.tostring(key) or type(key), rawget(value, key))
    end
    open[value] = nil
  end
  for _, variable in ipairs(variables()) do add(0, variable.title, variable.value) end
  return lines
end

-- Places that hold the same table have the same `group`.
function keepsake.marks()
  local marks, groups = {}, {}
  for at, place in ipairs((survey())) do
    local mark = { name = place.name, title = place.title, mark = place.mark, parent = place.parent and place.parent.name }
    if type(place.value) == "table" then
      groups[place.value] = groups[place.value] or at
      mark.group = groups[place.value]
    end
    marks[at] = mark
  end
  return plain(marks)
end

-- For each group, the table that it began with, as far as can be told once its places hold different ones:
-- that of its deepest place, among those whose table no other group has if there are any.
local function first_tables(places, was)
  local groups_of, tables, scores = {}, {}, {}
  for pass = 1, 2 do
    for _, place in ipairs(places) do
      local group, value = was[place.name] and was[place.name].group, place.value
      if not group or type(value) ~= "table" then
      elseif pass == 1 then
        groups_of[value] = (groups_of[value] or group) == group and group or "several"
      else
        local score = (place.depth or 0) + (groups_of[value] == group and 100 or 0)
        if score > (scores[group] or -1) then tables[group], scores[group] = value, score end
      end
    end
  end
  return tables
end

-- The changes since the `marks` of the same script, newly set up. A change gives a place new `data`, or what its
-- `home` holds. A record that `is_opened` is made empty, and filled by the changes that follow.
function keepsake.take(marks)
  local first, was, places, named = decode(marks, 1), {}, survey()
  for _, place in ipairs(first) do was[place.name] = place end
  local changes, homes, tables = {}, {}, first_tables(places, was)
  local function may_share(value) return type(value) == "table" or type(value) == "function" end
  for _, place in ipairs(places) do
    local old, value = was[place.name], place.value
    place.is_same = old and old.mark == place.mark and (not place.parent or place.parent.is_same)
      and (not old.group or rawequal(tables[old.group], value))
    if place.is_same and may_share(value) then homes[value] = homes[value] or place.name end
  end
  for _, place in ipairs(places) do
    local parent, value = place.parent, place.value
    if not place.is_same and (not parent or parent.is_same or parent.is_opened) and (was[place.name] or value ~= nil) then
      local change = { name = place.name, title = place.title, parent = parent and parent.name, key = place.key }
      change.is_new, change.home = not was[place.name], may_share(value) and homes[value] or nil
      if not change.home then
        change.meta = place.is_record and homes[metatable_of(value)] or nil
        place.is_opened = place.is_record and (place.mark == "table" or change.meta)
        change.data = place.is_opened and "{n" or place.data
        if change.data and may_share(value) then homes[value] = place.name end
      end
      changes[#changes + 1] = change
    end
  end
  for _, place in ipairs(first) do
    if place.parent and not named[place.name] and named[place.parent] and named[place.parent].is_same then
      changes[#changes + 1] = { name = place.name, title = place.title, parent = place.parent, data = "n" }
    end
  end
  return plain(changes)
end

-- Makes the changes that still fit, and tells the host of the others.
function keepsake.adopt(bytes)
  local _, named = survey()
  local made, lost = {}, {}
  local function held(name) return made[name] or named[name] and named[name].value end
  for _, change in ipairs((decode(bytes, 1))) do
    local place, parent = not made[change.parent] and named[change.name], named[change.parent]
    local holder = made[change.parent] or parent and parent.is_record and parent.value
    local home, meta = held(change.home), held(change.meta)
    local value = home or change.data and decode(change.data, 1)
    local why
    if lost[change.parent] then
      lost[change.name] = true
    elseif not change.data and not change.home then
      why = "is not plain data"
    elseif change.home and not home or change.meta and type(meta) ~= "table" then
      why = "held something that the script no longer has"
    elseif place and place.value ~= nil and value ~= nil and type(place.value) ~= type(value) and place.value ~= false and value ~= false then
      why = "is now a " .. type(place.value)
    elseif place then
      place.set(value)
    elseif holder and change.key and (change.is_new or made[change.parent]) then
      rawset(holder, decode(change.key, 1), value)
    elseif value ~= nil then
      why = "the script no longer has"
    end
    if why then
      lost[change.name] = true
      host.drop("the variable `" .. change.title .. "`, which " .. why)
    elseif change.data and type(value) == "table" and not lost[change.name] then
      made[change.name] = meta and base.setmetatable(value, meta) or value
    end
  end
end

return keepsake
