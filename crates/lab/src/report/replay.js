// Plays each figure's frames. A frame is [seconds, sprites that changed, ids of sprites that went].

function setUp(figure) {
  const frames = JSON.parse(figure.dataset.frames);
  const [scene, button, slider, clock] = ["svg", "button", "input", "output"].map((tag) => figure.querySelector(tag));
  const end = frames.at(-1)?.[0] ?? 0;
  const sprites = new Map();
  let next = 0;
  let time = 0;
  let request = null;

  function remove(id) {
    sprites.get(id).remove();
    sprites.delete(id);
  }

  function place([id, x, y, outline, colour]) {
    if (!sprites.has(id)) {
      sprites.set(id, scene.appendChild(document.createElementNS(scene.namespaceURI, "path")));
    }
    const sprite = sprites.get(id);
    sprite.setAttribute("d", outline);
    sprite.setAttribute("fill", colour);
    sprite.style.transform = `translate(${x}px, ${y}px)`;
  }

  function show(seconds) {
    if (seconds < time) {
      [...sprites.keys()].forEach(remove);
      next = 0;
    }
    time = seconds >= end - 1e-6 ? end : seconds;
    for (; next < frames.length && frames[next][0] <= time; next++) {
      frames[next][1].forEach(place);
      frames[next][2].forEach(remove);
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
