// Plays each figure's frames.
// A frame is [seconds, sprites that changed from the top down, ids of sprites that went, labels that changed, how many labels].

function setUp(figure) {
  const frames = JSON.parse(figure.dataset.frames);
  const [scene, button, slider, clock] = ["svg", "button", "input", "output"].map((tag) => figure.querySelector(tag));
  const end = frames.at(-1)?.[0] ?? 0;
  const make = (tag) => document.createElementNS(scene.namespaceURI, tag);
  const sprites = new Map();
  const labels = scene.appendChild(make("g"));
  let next = 0;
  let time = 0;
  let request = null;

  function remove(id) {
    sprites.get(id).remove();
    sprites.delete(id);
  }

  function place([id, x, y, outline, colour, angle, above]) {
    if (!sprites.has(id)) {
      sprites.set(id, scene.insertBefore(make("path"), sprites.get(above) ?? labels));
    }
    const sprite = sprites.get(id);
    sprite.setAttribute("d", outline);
    sprite.setAttribute("fill", colour);
    sprite.style.translate = `${x}px ${y}px`;
    sprite.style.rotate = `${angle}deg`;
  }

  function write([at, text, x, y, size, fill]) {
    const label = labels.children[at] ?? labels.appendChild(make("text"));
    const attributes = { class: "label", x, y, dy: "0.35em", fill, "font-size": size };
    Object.entries(attributes).forEach((pair) => label.setAttribute(...pair));
    label.textContent = text;
  }

  function show(seconds) {
    if (seconds < time) {
      [...sprites.keys()].forEach(remove);
      labels.replaceChildren();
      next = 0;
    }
    time = seconds >= end - 1e-6 ? end : seconds;
    for (; next < frames.length && frames[next][0] <= time; next++) {
      const [, changed, gone, rewritten, count] = frames[next];
      changed.forEach(place);
      gone.forEach(remove);
      rewritten.forEach(write);
      [...labels.children].slice(count).forEach((label) => label.remove());
    }
    slider.value = time;
    clock.value = `${time.toFixed(1)} s`;
  }

  function pause() {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = "Play";
  }

  function play() {
    const from = time < end ? time : 0;
    const started = performance.now();
    const tick = () => {
      show(from + (performance.now() - started) / 1000);
      if (time < end) {
        request = requestAnimationFrame(tick);
      } else {
        pause();
      }
    };
    button.textContent = "Pause";
    tick();
  }

  slider.max = end;
  button.addEventListener("click", () => (request === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(Number(slider.value));
  });
  show(0);
}

document.querySelectorAll(".replay").forEach(setUp);
