const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [original, summary, still, tracks] = ["original", "summary", "still", "tracks"].map(byId);
// A browser may round a boundary down to the frame before it.
const NUDGE = 0.002;
let data, sceneButtons, sentenceButtons;
let playable = true;
let rendered = Boolean(summary); // without a rendered summary, the original skips from clip to clip
let summarizing = false;
let now = 0;

const lastAtOrBefore = (starts, time) => Math.max(0, starts.findLastIndex((start) => start <= time + NUDGE));
const clipAt = (time) => data.clips.find(([start, end]) => start <= time + NUDGE && time < end);
// Some files' clocks do not start at zero.
const origin = () => (original.seekable.length ? original.seekable.start(0) : 0);
const player = () => (summarizing && rendered ? summary : original);
const play = () => player().play().catch(() => {}); // refused or interrupted: its own controls remain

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

// Where the player is in the original. Asked afresh, because timeupdate comes only four times a second.
function position() {
  if (player() === original) return playable && original.readyState ? original.currentTime - origin() - NUDGE : now;
  let left = summary.currentTime;
  const clip = data.clips.find(([start, end]) => (left -= end - start) < 0);
  return clip ? clip[1] + left : data.clips.at(-1)[1];
}

// A list follows the player, except while its reader is using it.
function follow(button) {
  const list = button?.closest("[data-group]");
  if (!list || button.ariaCurrent || list.matches(":hover") || Date.now() - list.browsed < 5000) return;
  const top = button.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top > list.clientHeight - button.offsetHeight) list.scrollTop += top - list.clientHeight / 3;
}

function show(time) {
  now = Math.min(Math.max(time, 0), data.duration);
  const shot = lastAtOrBefore(data.shots, now);
  const scene = sceneButtons[lastAtOrBefore(data.scenes, now)];
  const sentence = sentenceButtons[data.sentences.findLastIndex(([start]) => start <= now + NUDGE)];
  byId("playhead").style.left = `${(100 * now) / data.duration}%`;
  byId("now").value = clock(now + NUDGE) + (data.keyframes.length ? ` · shot ${shot + 1} of ${data.shots.length}` : "");
  tracks.ariaValueNow = now.toFixed(3);
  tracks.ariaValueText = byId("now").value;
  [scene, sentence].forEach(follow);
  for (const element of all("[aria-current]")) element.removeAttribute("aria-current");
  for (const element of [scene, sentence, ...all(`[data-shot="${shot}"]`)]) element?.setAttribute("aria-current", "true");
  if (!playable && data.keyframes.length) still.src = keyframeAt(now);
}

function choose(toSummary) {
  const before = player();
  summarizing = toSummary;
  byId("show-original")?.setAttribute("aria-pressed", !summarizing);
  byId("show-summary")?.setAttribute("aria-pressed", summarizing);
  if (summary) summary.hidden = player() !== summary;
  original.hidden = player() !== original || !playable;
  still.hidden = playable || player() !== original || !data.keyframes.length;
  if (before === player()) return;
  for (const setting of ["volume", "muted", "playbackRate"]) player()[setting] = before[setting];
  if (!before.paused) play();
  before.pause();
}

function go(time) {
  show(time);
  if (playable) original.currentTime = origin() + now + NUDGE;
}

function seek(time) {
  choose(false);
  go(time);
}

function skipToClips() {
  if (!summarizing || rendered || original.paused) return;
  const time = position();
  const next = data.clips.find(([, end]) => time < end - 0.02);
  if (!next) original.pause();
  else if (time < next[0] - 0.05) go(next[0]);
  requestAnimationFrame(skipToClips);
}

function useKeyframes(trouble) {
  playable = false;
  byId("trouble").textContent = trouble;
  original.pause();
  choose(summarizing);
  show(now);
}

// Browsers give one code for a file that is gone and for one they cannot read; only the message differs.
function diagnose() {
  const unplayable = !/Format error|Failed to open|404/.test(original.error?.message);
  useKeyframes(
    unplayable
      ? "This browser cannot play the original. With export=share, vsum makes a copy that it can."
      : `The original was not found at ${decodeURI(original.getAttribute("src"))}. Put it back, or run vsum on it again.`,
  );
}

function loseSummary() {
  choose(false);
  rendered = false;
  byId("trouble").textContent ||= `${summary.getAttribute("src")} is missing, so the summary plays from the original.`;
}

function findInTranscript() {
  const wanted = byId("find").value.trim().toLocaleLowerCase();
  const rows = sentenceButtons.map((button) => button.parentNode);
  for (const row of rows) row.hidden = !row.querySelector("span").textContent.toLocaleLowerCase().includes(wanted);
  byId("found").textContent = wanted && `${rows.filter((row) => !row.hidden).length} found`;
}

// Also after the editor has replaced parts of the page.
function dress() {
  data = JSON.parse(byId("data").textContent);
  [sceneButtons, sentenceButtons] = [all("[data-scene]"), all("[data-sentence]")];
  for (const image of all("img[data-frame]")) image.src = data.pictures[image.dataset.frame];
  data.sentences.forEach(([start, end], place) => sentenceButtons[place].classList.toggle("chosen", Boolean(clipAt((start + end) / 2))));
  // One tab stop for each group, and arrow keys within it.
  for (const group of all("[data-group]")) all("[data-time]", group).forEach((button, place) => (button.tabIndex = place ? -1 : 0));
  if (byId("find")) findInTranscript();
  show(now);
}

function timeAt({ clientX }) {
  const { left, width } = tracks.getBoundingClientRect();
  return Math.min(Math.max((clientX - left) / width, 0), 1) * data.duration;
}

dress();
if (data.keyframes.length) original.poster = data.pictures[all("img[data-frame]").at(Math.floor(data.scenes.length / 3)).dataset.frame];

// With a codec it lacks, a browser may load the sound alone and report no error.
const checkPicture = () => original.videoWidth || !data.keyframes.length || diagnose();
original.addEventListener("error", diagnose);
original.addEventListener("loadedmetadata", checkPicture);
original.addEventListener("play", skipToClips);
if (original.error) diagnose();
else if (original.readyState) checkPicture();
summary?.addEventListener("error", loseSummary);
if (summary?.error) loseSummary();
for (const video of [original, summary]) video?.addEventListener("timeupdate", () => video === player() && show(position()));

byId("show-original")?.addEventListener("click", () => seek(position()));
byId("show-summary")?.addEventListener("click", () => {
  const playing = !original.paused;
  choose(true);
  if (!rendered && position() >= data.clips.at(-1)[1] - 0.1) go(data.clips[0][0]);
  playing && !rendered ? skipToClips() : play();
});
byId("find")?.addEventListener("input", findInTranscript);
byId("copy")?.addEventListener("click", async ({ target }) => {
  try {
    await navigator.clipboard.writeText(byId("chapters").value);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy chapters"), 1500);
  } catch {
    byId("chapters").parentNode.open = true;
    byId("chapters").select();
    byId("chapters").scrollIntoView();
  }
});

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-time]");
  if (!button) return;
  seek(Number(button.dataset.time));
  // A keyboard's user keeps their place, and so does one who reads a list.
  if (detail && !button.closest(".row")) original.parentNode.scrollIntoView({ block: "nearest", behavior: "smooth" });
});
for (const kind of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  document.addEventListener(kind, ({ target }) => Object.assign(target.closest?.("[data-group]") ?? {}, { browsed: Date.now() }), { passive: true });
}

tracks.addEventListener("pointerdown", (event) => {
  tracks.setPointerCapture(event.pointerId);
  seek(timeAt(event));
});
tracks.addEventListener("pointermove", (event) => tracks.hasPointerCapture(event.pointerId) && seek(timeAt(event)));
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

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, video, summary")) return;
  if (event.key === " ") {
    event.preventDefault();
    return player().paused ? play() : player().pause();
  }
  const group = event.target.closest("[data-group]");
  const buttons = group ? all("[data-time]", group).filter((button) => button.offsetParent) : [];
  const next = buttons[buttons.indexOf(event.target) + { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
});
