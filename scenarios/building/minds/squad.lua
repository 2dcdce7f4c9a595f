-- One of a squad that clears rooms together. Whoever leads writes the next room on the team's blackboard, once all have
-- reported that they are ready. If the leader falls, the next in line takes over.

local soldiers, patience = setting("soldiers", 3), setting("patience", 8)
local ready, fallen = {}, {}      -- by number: the room that each last reported from, and whether they are down

function on.ready(message) ready[message.sender] = message.room end
function on.down(message) fallen[message.sender] = true end

local function is_down() return self.health <= 0 end
local function enemy() return find(see.person, "near") end
local function is_unsearched(room) return not room.searched end

local function leads()
  for number = 0, self.number - 1 do
    if not fallen[number] then return false end
  end
  return true
end

local function all_are_ready()
  for number = self.number + 1, soldiers - 1 do
    if not fallen[number] and ready[number] ~= self.room then return false end
  end
  return true
end

local function do_next_thing()
  local goal = see.orders.room or self.room
  if enemy() then
    if self.ammo > 0 then act.shoot(enemy()) else act.reload() end
  elseif goal ~= self.room then
    unless(enemy, act.go, goal)
  elseif is_unsearched(find(see.room, { name = self.room })) then
    act.go(self.room)             -- clear of the doorway
    act.search()
  elseif self.ammo < 6 then
    act.reload()
  elseif ready[self.number] ~= self.room then
    ready[self.number] = self.room
    act.send_ready { room = self.room }
  elseif leads() then
    wait_until(all_are_ready, patience)
    local room = lowest(see.room, "distance", is_unsearched)
    if room then act.set_orders { room = room.name } end
  end
end

function main()
  unless(is_down, do_next_thing)
  if is_down() then
    act.send_down()
    wait(1)
  end
end
