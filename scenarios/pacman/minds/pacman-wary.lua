-- Pac-Man that heads for the nearest pellet but keeps a cell between itself and every ghost.
-- Where it cannot, it gets as far from them as one step allows.
--
-- Each `way` has a direction, whether it is open, and the pellet_distance and ghost_distance from that cell.
-- `lowest` and `highest` draw at random among ways that are as good as each other.

local caution = setting("caution", 1)

local function is_safe(way)
  return way.open and way.ghost_distance > caution
end

function main()
  local way = lowest(see.way, "pellet_distance", is_safe) or highest(see.way, "ghost_distance", "open")
  if way then act.move(way.direction) end
end
