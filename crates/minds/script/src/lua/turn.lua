-- Sets a script up, and runs its steps: handlers first, then timers, then whatever is ready, then `main` again.

local R = ...
local host, native, base, S, manifest = R.host, R.native, R.base, R.S, R.manifest
local type, error, next, rawget, run = type, error, next, rawget, R.run

-- Steps with actions at one instant, after which the script must let the clock move.
local MOST_AT_ONCE = 100
local STEP_AND_PAUSE, GO_ON, INTERRUPT = 1, 2, 3
local WEAK = { __mode = "k" }
local chunks = {}

function R.next_tick() return S.now + (S.is_paced and 1 or manifest.tick) end

function R.new_labels() return setmetatable({}, WEAK) end

local function run_file(number, ...)
  local environment = S.environment
  chunks[number] = chunks[number] or host.instantiate(number)
  debug.upvaluejoin(chunks[number], 1, function() return environment end, 1)
  return chunks[number](...)
end

function base.require(name)
  R.expect(name, "string", 1, "require")
  local file = manifest.modules[name]
  if not file then
    error("`" .. name .. "` was not read with the script\nhelp: write its name out: `require \"" .. name .. "\"`", 0)
  end
  if S.loading[file] then error("`" .. name .. "` is required again before it has finished loading", 0) end
  if S.modules[file] == nil then
    S.loading[file] = true
    local _ <close> = setmetatable({}, { __close = function() S.loading[file] = nil end })
    local module = run_file(file, name)
    S.modules[file] = module == nil or module
  end
  return S.modules[file]
end

local function copy(value)
  if type(value) ~= "table" or R.fixed[value] then return value end
  local new = {}
  for key, item in next, value do new[key] = item end
  return new
end

-- The tables inside are made in order, as that order can be seen.
local function deep_copy(value)
  if type(value) ~= "table" then return value end
  local new = {}
  for key, item in base.pairs(value) do new[key] = deep_copy(item) end
  return new
end

function base.setting(name, default)
  R.expect(name, "string", 1, "setting")
  local value = manifest.settings[name]
  R.sure(host.ask_setting(name, type(default), type(value)))
  if value == nil then return default end
  if math.type(value) == "integer" and math.type(default) == "float" then return value + 0.0 end
  return deep_copy(value)
end

for _, name in ipairs((R.keys_of(base))) do
  local value = base[name]
  if type(value) == "function" then
    R.fix(value)
  elseif type(value) == "table" then
    for _, key in ipairs((R.keys_of(value))) do
      if type(value[key]) == "function" then R.fix(value[key]) end
    end
  end
end
R.fix((ipairs {}))
R.fix((utf8.codes("")))
R.fix((utf8.codes("", true)))

function R.clear()
  for key in next, S do S[key] = nil end
end

local function drop_ended(handles)
  local count = 0
  for at = 1, #handles do
    local handle = handles[at]
    handles[at] = nil
    if handle.status == "running" then
      count = count + 1
      handles[count] = handle
    end
  end
  return count
end

-- Runs the script's top level. Gives whether it has made anything that will run.
function R.set_up()
  R.clear()
  local environment = {}
  for _, name in ipairs(manifest.globals) do environment[name] = name == "_G" and environment or copy(base[name]) end
  R.use_strings(environment.string)
  S.environment, S.strings, S.modules, S.loading = environment, environment.string, {}, {}
  S.objects, S.members, S.events, S.events_before, S.handled, S.heard = {}, {}, {}, 0, 0, 0
  S.tasks, S.standing, S.timers, S.actions, S.handlers, S.action_count = {}, {}, {}, {}, {}, 0
  S.lists, S.plural = {}, copy(manifest.plural)
  S.labels, S.label_count, S.changes, S.steps, S.at_once = R.new_labels(), 0, 0, 0, 0
  local top = R.new_task(run_file, 0)
  local is_fine, problem = native.resume(top.thread, 0)
  if not is_fine then error(R.placed(top.thread, type(problem) == "string" and problem or base.tostring(problem)), 0) end
  if native.status(top.thread) ~= "dead" then R.too_early("yield") end
  S.tasks = {}
  return #S.standing > 0 or #S.timers > 0 or next(S.handlers) ~= nil or rawget(environment, "main") ~= nil
end

local function stop_everything()
  local tasks, actions = S.tasks, S.actions
  local standing = base.filter(tasks, function(task) return task.standing and task.running end)
  for at = 1, #tasks do R.cancel(tasks[at]) end
  for _, task in ipairs(standing) do S.standing[#S.standing + 1], task.status = task, "running" end
  for _, number in ipairs((R.keys_of(actions))) do R.cancel(actions[number]) end
  S.tasks = {}
  S.main, S.rests_until, S.ran_in, S.wake = nil, nil, S.steps, nil
end

-- Decides when `main`, which has just ended, runs again.
local function review(main)
  local has_waited = S.began_in ~= S.steps or main.heard ~= S.heard
  S.main, S.heard = nil, main.heard
  if type(rawget(main, "value")) == "boolean" then
    R.sure(host.verdict(main.value, main.results[2]))
    if manifest.is_serving then return stop_everything() end
  end
  if S.is_paced then
    if S.has_acted or not has_waited then S.ran_in = S.steps end
  elseif S.began_at == S.now and S.action_count > S.began_after then
    S.rests_until = R.next_tick()
  elseif not has_waited then
    S.ran_in, S.wake = S.steps, (manifest.is_restless or S.is_timely) and R.next_tick() or nil
  end
end

local function run_ready()
  local tasks, now, has_run = S.tasks, S.now, false
  for at = 1, #tasks do
    local task = tasks[at]
    local awaits, deadline, watches = rawget(task, "awaits"), rawget(task, "deadline"), rawget(task, "watches")
    if task.status == "running"
      and (awaits and awaits.status ~= "running" or deadline and deadline <= now or watches and watches ~= S.changes)
    then
      has_run = true
      run(task)
    end
  end
  return has_run
end

local function run_standing()
  local tasks = S.standing
  S.standing = {}
  for _, task in ipairs(tasks) do
    local call = task.standing
    if task.running then run(R.new_task(call.body, 0, task), native.unpack(call, 1, call.n)) end
  end
end

local function run_handlers()
  local events = S.events
  while S.handled < #events do
    local at = S.handled + 2
    local handler = S.handlers[events[at - 1]]
    S.handled = at
    if handler then run(R.new_task(handler, S.events_before + at), events[at]) end
  end
  local timers = S.timers
  for at = 1, #timers do
    local timer = timers[at]
    timer.deadline = timer.deadline or S.now + timer.period
    if timer.status == "running" and timer.deadline <= S.now then
      timer.deadline = S.now + timer.period - (S.now - timer.deadline) % timer.period
      run(R.new_task(timer.body, S.events_before + #events))
    end
  end
end

local function earliest(handles, wake)
  for at = 1, #handles do
    local deadline = rawget(handles[at], "deadline")
    if deadline and (not wake or deadline < wake) then wake = deadline end
  end
  return wake
end

-- Runs until nothing is ready. Gives when to wake, or true if it has paused where a checkpoint can be taken.
local function settle()
  while true do
    if S.main and S.main.status ~= "running" then
      review(S.main)
    elseif not run_ready() then
      if drop_ended(S.tasks) == 0 and S.may_pause then
        S.may_pause = nil
        return true
      end
      if S.rests_until and S.rests_until <= S.now then S.rests_until = nil end
      local body = not (S.main or S.rests_until or S.ran_in == S.steps) and rawget(S.environment, "main")
      if not body then break end
      if type(body) ~= "function" then error("`main` is a " .. type(body) .. ", and must be a function", 0) end
      S.began_at, S.began_in, S.began_after = S.now, S.steps, S.action_count
      S.main, S.is_timely, S.wake = R.new_task(body, S.heard), false, nil
      run(S.main)
    end
  end
  if S.has_acted then S.at_once = S.at_once + 1 end
  if S.timers[1] then drop_ended(S.timers) end
  if S.wake and S.wake <= S.now then S.wake = nil end
  return earliest(S.timers, earliest(S.tasks, S.rests_until or S.wake))
end

-- Takes one entry of the journal, as a list or as values.
function R.step(entry, ...)
  entry = entry or { ... }
  local kind, now = entry[1], entry[2]
  if kind == GO_ON then return settle() end
  if kind > INTERRUPT then return R.part("keepsake").adopt(now) end
  if now ~= S.now then S.at_once = 0 end
  S.now, S.is_paced, S.may_pause, S.has_acted = now, entry[3], kind == STEP_AND_PAUSE, false
  S.steps, S.changes = S.steps + 1, S.changes + 1
  if S.handled > 0 and S.handled == #S.events then S.events, S.events_before, S.handled = {}, S.events_before + S.handled, 0 end
  R.absorb(entry, 4)
  if kind == INTERRUPT then
    S.handled = #S.events
    return stop_everything()
  end
  if S.at_once >= MOST_AT_ONCE then return R.next_tick() end
  if S.standing[1] then run_standing() end
  run_handlers()
  return settle()
end

-- The place at which the oldest behaviour waits, as the start of a message.
function R.oldest_wait()
  local task = S.tasks[1]
  return task and task.thread and R.placed(task.thread, "", task.body)
end

local parts = {}

-- A file of the runtime that most minds never need.
function R.part(name)
  parts[name] = parts[name] or host.part(name)(R)
  return parts[name]
end
