// Keeps one canvas showing a scene: at the screen's own resolution, and at most once for each of its frames.

import { lensOf, WHOLE, type Lens, type Size } from "./camera";
import { Motion } from "./motion";
import { boundsOf, paintBackdrop, paintLabels, paintRing, paintSprites } from "./paint";
import type { Scene, Sprite } from "./types";

const isCalm = matchMedia("(prefers-reduced-motion)");

/** A larger scene is painted only when it changes, as it cannot be painted at every frame of the screen. */
const MOST_GLIDING = 2500;

export class Painter {
  camera = WHOLE;
  selected?: number;
  box: Size = { width: 0, height: 0 };
  /** As last drawn. */
  sprites: Sprite[] = [];
  private scene?: Scene;
  private motion = new Motion();
  private backdrop = { canvas: document.createElement("canvas"), of: [] as unknown[] };
  private request = 0;
  private observer: ResizeObserver;
  private font: string;

  constructor(private canvas: HTMLCanvasElement) {
    this.font = getComputedStyle(canvas).fontFamily;
    this.observer = new ResizeObserver(() => {
      this.box = { width: canvas.clientWidth, height: canvas.clientHeight };
      this.draw();
    });
    this.observer.observe(canvas);
  }

  close(): void {
    this.observer.disconnect();
    cancelAnimationFrame(this.request);
  }

  show(scene: Scene, isSmooth: boolean): void {
    this.scene = scene;
    this.motion.show(scene, performance.now(), isSmooth && !isCalm.matches && scene.sprites.length <= MOST_GLIDING);
    this.drawSoon();
  }

  drawSoon(): void {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      this.draw();
    });
  }

  private draw(): void {
    const { canvas, scene, box } = this;
    const [pen, ratio, now] = [canvas.getContext("2d"), devicePixelRatio, performance.now()];
    const [width, height] = [Math.round(box.width * ratio), Math.round(box.height * ratio)];
    if (!pen || !scene || !width || !height) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const lens = lensOf(this.camera, scene, { width, height });
    pen.clearRect(0, 0, width, height);
    pen.save();
    pen.beginPath();
    pen.rect(...boundsOf(scene, lens));
    pen.clip();
    if (scene.backdrop?.length) pen.drawImage(this.cached(scene, lens), 0, 0);
    else paintBackdrop(pen, scene, lens);
    this.sprites = this.motion.at(now);
    paintSprites(pen, this.sprites, lens);
    const own = this.sprites.filter((it) => it.agent === this.selected);
    const largest = own.sort((a, b) => b.width * b.height - a.width * a.height)[0];
    if (largest) paintRing(pen, largest, lens, ratio, scene.labels, this.font);
    paintLabels(pen, scene.labels, lens, this.font);
    pen.restore();
    if (now < this.motion.until) this.drawSoon();
  }

  private cached(scene: Scene, lens: Lens): HTMLCanvasElement {
    const [{ width, height }, { canvas, of }] = [this.canvas, this.backdrop];
    const key = [
      scene.backdrop,
      scene.background,
      scene.width,
      scene.height,
      width,
      height,
      lens.x,
      lens.y,
      lens.scale,
    ];
    if (key.some((part, at) => part !== of[at])) {
      const pen = Object.assign(canvas, { width, height }).getContext("2d");
      if (pen) paintBackdrop(pen, scene, lens);
      this.backdrop.of = key;
    }
    return canvas;
  }
}
