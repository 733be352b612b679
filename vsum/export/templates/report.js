const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const [original, summary, still, tracks] = ["original", "summary", "still", "tracks"].map(byId);
const sceneButtons = all("[data-scene]");
// A browser may round a boundary down to the frame before it.
const NUDGE = 0.002;
let playable = true;
let now = 0;

for (const image of all("img[data-frame]")) image.src = data.pictures[image.dataset.frame];

const lastAtOrBefore = (starts, time) => Math.max(0, starts.findLastIndex((start) => start <= time + NUDGE));
// Some files' clocks do not start at zero.
const origin = () => (original.seekable.length ? original.seekable.start(0) : 0);

function clock(time) {
  const text = new Date(Math.floor(time) * 1000).toISOString().slice(11, 19);
  return text.replace(/^00:/, "").replace(/^0/, "");
}

function keyframeAt(time) {
  const shot = lastAtOrBefore(data.shots, time);
  const [start, end] = [data.shots[shot] - NUDGE, (data.shots[shot + 1] ?? Infinity) - NUDGE];
  const distance = ([at]) => Math.abs(at - time) + (at >= start && at < end ? 0 : data.duration);
  return data.pictures[data.keyframes.reduce((a, b) => (distance(b) < distance(a) ? b : a))[1]];
}

function show(time) {
  now = Math.min(Math.max(time, 0), data.duration);
  const shot = lastAtOrBefore(data.shots, now);
  const scene = sceneButtons[lastAtOrBefore(data.scenes, now)];
  byId("playhead").style.left = `${(100 * now) / data.duration}%`;
  byId("now").value = `${clock(now + NUDGE)} · shot ${shot + 1} of ${data.shots.length}`;
  tracks.ariaValueNow = now.toFixed(3);
  tracks.ariaValueText = byId("now").value;
  if (scene && !scene.ariaCurrent) scene.parentNode.scrollTop = scene.offsetTop - scene.parentNode.clientHeight / 3;
  for (const element of all("[aria-current]")) element.removeAttribute("aria-current");
  for (const element of [scene, ...all(`[data-shot="${shot}"]`)]) element?.setAttribute("aria-current", "true");
  if (!playable) still.src = keyframeAt(now);
}

function choose(player) {
  for (const [name, video] of Object.entries({ original, summary })) {
    if (!video) continue;
    video.hidden = video !== player || (video === original && !playable);
    if (video !== player) video.pause();
    byId(`show-${name}`)?.setAttribute("aria-pressed", video === player);
  }
  still.hidden = playable || player !== original;
}

function seek(time) {
  choose(original);
  show(time);
  if (playable) original.currentTime = origin() + now + NUDGE;
}

function useKeyframes() {
  playable = false;
  byId("unplayable").hidden = false;
  original.pause();
  if (!original.hidden) seek(now);
}

// With a codec it lacks, a browser may load the sound alone and report no error.
const checkPicture = () => original.videoWidth || useKeyframes();
original.addEventListener("error", useKeyframes);
original.addEventListener("loadedmetadata", checkPicture);
if (original.error) useKeyframes();
else if (original.readyState) checkPicture();
original.addEventListener("timeupdate", () => original.hidden || show(original.currentTime - origin() - NUDGE));

if (summary) {
  summary.addEventListener("timeupdate", () => {
    let left = summary.currentTime;
    const clip = data.clips.find(([start, end]) => (left -= end - start) < 0);
    if (clip && !summary.hidden) show(clip[1] + left);
  });
  byId("show-original").onclick = () => seek(now);
  byId("show-summary").onclick = () => {
    choose(summary);
    summary.play().catch(() => {}); // refused or interrupted: its own controls remain
  };
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-time]");
  if (!button) return;
  seek(Number(button.dataset.time));
  // A keyboard's user keeps their place.
  if (detail) original.parentNode.scrollIntoView({ block: "nearest", behavior: "smooth" });
});

tracks.addEventListener("click", ({ clientX }) => {
  const { left, width } = tracks.getBoundingClientRect();
  seek(((clientX - left) / width) * data.duration);
});

tracks.addEventListener("keydown", (event) => {
  const step = (starts, by) => starts[lastAtOrBefore(starts, now) + by] ?? now + by * Math.min(5, data.duration / 10);
  const time = {
    ArrowLeft: step(data.shots, -1),
    ArrowRight: step(data.shots, 1),
    PageDown: step(data.scenes, -1),
    PageUp: step(data.scenes, 1),
    Home: 0,
    End: data.duration,
  }[event.key];
  if (time === undefined) return;
  event.preventDefault();
  seek(time);
});

// One tab stop for each group, and arrow keys within it.
for (const group of all("[data-group]")) {
  const buttons = all("button", group);
  buttons.forEach((button, place) => (button.tabIndex = place ? -1 : 0));
  group.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const next = buttons[buttons.indexOf(event.target) + by];
    if (!next) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  });
}

original.poster = data.pictures[all("img[data-frame]").at(Math.floor(data.scenes.length / 3)).dataset.frame];
show(0);
