// Every change is sent as the whole of edits.json, and the server answers with the page as it then is.
const earlier = [];
const NEW_CLIP = 3;
const rounded = (time) => Math.round(time * 1000) / 1000;
const tell = (text) => (byId("status").textContent = text);
const without = (spans, [from, to]) =>
  spans.flatMap(([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to), end]]).filter(([start, end]) => end - start > 0.01);
let pending = Promise.resolve();
let held = null;

async function send(path, method, body) {
  const response = await fetch(path, { method, body: JSON.stringify(body) }).catch(() => null);
  const text = response ? await response.text() : "Not saved: vsum edit is no longer running.";
  if (!response?.ok) throw new Error(text);
  return text;
}

async function save(edits) {
  const page = new DOMParser().parseFromString(await send("edits", "PUT", edits), "text/html");
  const typing = document.activeElement.closest("[data-part] input") && document.activeElement;
  const place = all("[data-title]").indexOf(typing);
  for (const part of all("[data-part]")) part.replaceChildren(...page.getElementById(part.id).childNodes);
  dress();
  if (typing && all("[data-title]")[place]) Object.assign(all("[data-title]")[place], { value: typing.value }).focus();
  showStruck();
  byId("undo").disabled = !earlier.length;
  tell("Saved.");
}

const inTurn = (step) => (pending = pending.then(step).catch((error) => tell(error.message)));

const edit = (change) =>
  inTurn(async () => {
    const [before, edits] = [data.edits, { titles: [], splits: [], joins: [], keep: [], drop: [], ...structuredClone(data.edits) }];
    change(edits);
    await save(edits);
    earlier.push(before);
    byId("undo").disabled = false;
  });

const undo = () => inTurn(() => earlier.length && save(earlier.pop()));

function mark(edits, key, span) {
  span = span.map(rounded);
  for (const other of ["keep", "drop"]) edits[other] = without(edits[other], span);
  if (key && span[1] > span[0]) edits[key].push(span);
}

function removeBoundary(edits, scene) {
  // A split lies within the first frame of its scene, which no other split does.
  const [start, next] = [data.scenes[scene], data.scenes[scene + 1] ?? Infinity];
  const own = edits.splits.filter((at) => at >= start - NUDGE && at < next - NUDGE);
  if (own.length) edits.splits = edits.splits.filter((at) => !own.includes(at));
  else edits.joins.push(rounded(start));
}

function moveBoundary(edits, scene, time) {
  const [low, high] = [data.scenes[scene - 1], data.scenes[scene + 1] ?? data.duration];
  time = rounded(Math.min(Math.max(time, low + 0.5), high - 0.5));
  removeBoundary(edits, scene);
  edits.splits.push(time);
  // Both scenes keep their titles, wherever the boundary goes.
  const titles = all("[data-title]").map((input) => input.defaultValue);
  edits.titles = edits.titles.filter(({ at }) => at < low || at >= high);
  edits.titles.push({ at: (low + time) / 2, title: titles[scene - 1] }, { at: (time + high) / 2, title: titles[scene] });
}

function trim(edits, clip, edge, time) {
  const trimmed = clip.with(edge, edge ? Math.max(time, clip[0] + 0.2) : Math.min(time, clip[1] - 0.2));
  mark(edits, "drop", clip);
  mark(edits, "keep", trimmed);
}

// With a breath on either side, as far as its neighbours leave room.
function sentenceSpan(place) {
  const [[, before] = [0, 0], [start, end], [after] = [data.duration]] = [-1, 0, 1].map((by) => data.sentences[place + by]);
  return [Math.max(start - 0.25, (before + start) / 2), Math.min(end + 0.3, (end + after) / 2)];
}

function showStruck() {
  const within = (key, [start, end]) => (data.edits[key] ?? []).some(([a, b]) => a < (start + end) / 2 && (start + end) / 2 < b);
  for (const [name, key] of [["pick", "keep"], ["strike", "drop"]]) {
    all(`[data-${name}]`).forEach((button, place) => (button.ariaPressed = within(key, data.sentences[place])));
  }
}

const actions = {
  split: () => edit((edits) => edits.splits.push(rounded(now))),
  join() {
    const scene = lastAtOrBefore(data.scenes, now);
    scene ? edit((edits) => removeBoundary(edits, scene)) : tell("This is the first scene.");
  },
  add: () => edit((edits) => mark(edits, "keep", [now, Math.min(now + NEW_CLIP, data.duration)])),
  remove() {
    const clip = clipAt(now);
    clip ? edit((edits) => mark(edits, "drop", clip)) : tell("Click a clip on the timeline first.");
  },
  undo,
  render: () => inTurn(async () => (tell("Rendering…"), tell(await send("render", "POST")))),
};

document.addEventListener("click", ({ target }) => {
  const { pick, strike } = target.dataset;
  const key = target.ariaPressed === "true" ? null : pick ? "keep" : "drop";
  if (pick ?? strike) edit((edits) => mark(edits, key, sentenceSpan(Number(pick ?? strike))));
  else if (Object.hasOwn(actions, target.id)) actions[target.id]();
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.title) return;
  const [at, title] = [Number(target.dataset.title), target.value.trim()];
  edit((edits) => {
    edits.titles = edits.titles.filter((other) => lastAtOrBefore(data.scenes, other.at) !== lastAtOrBefore(data.scenes, at));
    if (title) edits.titles.push({ at, title });
  });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) undo();
});

tracks.addEventListener("pointerdown", (event) => (held = event.target.matches("b") && { handle: event.target, from: event.clientX }));
tracks.addEventListener("pointermove", (event) => held && (held.handle.style.left = `${(100 * timeAt(event)) / data.duration}%`));
tracks.addEventListener("pointerup", (event) => {
  const { handle, from } = held || {};
  held = null;
  if (!handle || Math.abs(event.clientX - from) < 2) return;
  const [{ boundary, clip, edge }, time] = [handle.dataset, timeAt(event)];
  edit((edits) => (boundary ? moveBoundary(edits, Number(boundary), time) : trim(edits, data.clips[clip], Number(edge), time)));
});

showStruck();
