-- A guard. It shoots anyone who is near and armed, looks into noises, and otherwise patrols.

local heard

function on.noise(noise) heard = noise.room end

local function enemy() return find(see.person, { near = true, armed = true }) end

local function is_elsewhere(room) return room.name ~= self.room end

function main()
  if enemy() then
    if self.ammo > 0 then act.shoot(enemy()) else act.reload() end
  else
    local room = heard or lowest(see.room, "last_visit", is_elsewhere).name
    heard = nil
    unless(enemy, act.go, room)
  end
end
