// A world's picture, as `mindwright_core::Scene` gives it. Colours are 0xRRGGBB, and places are centres.

export interface Sprite {
  id: number;
  shape: "rectangle" | "ellipse" | "dome" | "diamond" | "triangle" | "mouth";
  x: number;
  y: number;
  width: number;
  height: number;
  /** Degrees clockwise. */
  angle: number;
  colour: number;
  fixed: boolean;
  agent: number | null;
}

export interface Label {
  text: string;
  x: number;
  y: number;
  size: number;
  colour: number;
}

export interface Scene {
  width: number;
  height: number;
  background: number;
  /** Drawn under the sprites, and only once for as long as it is the same array. */
  backdrop?: Sprite[];
  sprites: Sprite[];
  labels: Label[];
}

export interface Point {
  x: number;
  y: number;
}
