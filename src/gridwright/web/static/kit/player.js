// Stepping, scrubbing and playing through a list of moves.

import { button } from "./controls.js";
import { clamp, html, svg } from "./dom.js";

const ICONS = {
  back: "M6 5h2v14H6zM19 5v14L9 12z",
  forward: "M16 5h2v14h-2zM5 5v14l10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const icon = (name) => svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** `onSeek` is given the number of moves to show, and is to call `show` in return. */
export function player(onSeek) {
  let [step, total, timer] = [0, 0, null];
  const seek = (to) => (pause(), onSeek(clamp(to, 0, total)));
  const slider = html("input", {
    type: "range",
    min: 0,
    "aria-label": "Move",
    oninput: () => seek(slider.valueAsNumber),
  });
  const counter = html("span", { class: "counter" });
  const toggle = button(icon("play"), () => (timer ? pause() : play()), { "aria-label": "Play" });

  function pause() {
    timer = clearInterval(timer);
    toggle.replaceChildren(icon("play"));
    toggle.ariaLabel = "Play";
  }

  function play() {
    pause();
    if (!total) return;
    if (step === total) onSeek(0);
    timer = setInterval(() => (step < total ? onSeek(step + 1) : pause()), clamp(12_000 / total, 25, 260));
    toggle.replaceChildren(icon("pause"));
    toggle.ariaLabel = "Pause";
  }

  const element = html(
    "div",
    { class: "player" },
    button(icon("back"), () => seek(step - 1), { "aria-label": "One move back" }),
    toggle,
    button(icon("forward"), () => seek(step + 1), { "aria-label": "One move forward" }),
    slider,
    counter,
  );
  return Object.assign(element, {
    play,
    pause,
    show(newStep, newTotal) {
      [step, total] = [newStep, newTotal];
      slider.max = total;
      slider.value = step;
      counter.textContent = `${step} / ${total}`;
    },
  });
}
