import { expect, test } from "vitest";
import { agentAt, intoScene, lensOf, moved, WHOLE } from "./camera";
import { Motion } from "./motion";

const sprite = (id, x, more = {}) => ({ id, x, y: 0, width: 1, height: 1, angle: 0, agent: id, ...more });
const scene = (...sprites) => ({ width: 20, height: 10, sprites });

test("a scene fits its box, and a zoom keeps the point under the pointer", () => {
  const [box, at] = [
    { width: 200, height: 200 },
    { x: 60, y: 90 },
  ];
  expect(lensOf(WHOLE, scene(), box)).toEqual({ scale: 10, x: 0, y: 50 });
  const held = intoScene(lensOf(moved(WHOLE, scene(), box, at, at, 4), scene(), box), at);
  expect([held.x, held.y]).toEqual([expect.closeTo(6), expect.closeTo(4)]);
});

test("a click picks the nearest agent within reach", () => {
  const sprites = [sprite(1, 0), sprite(2, 1), sprite(3, 0.7, { agent: null })];
  expect([0.7, 0.3, 3].map((x) => agentAt(sprites, { x, y: 0 }, 0.5)?.id)).toEqual([2, 1, undefined]);
});

test("a step glides and turns the short way, and a jump does not", () => {
  const motion = new Motion();
  motion.show(scene(sprite(1, 0, { angle: 350 }), sprite(2, 0)), 0, true);
  motion.show(scene(sprite(2, 19), sprite(1, 2, { angle: 10 })), 100, true);
  expect(motion.at(150).map((it) => [it.x, it.angle])).toEqual([
    [19, 0],
    [1, 360],
  ]);
  expect(motion.at(200)[1].x).toBe(2);
});
