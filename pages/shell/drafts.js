// Keeps what is typed in a text area in the tab's storage until the server has it, and puts it back
// when the field is drawn anew: after a rerun, a change of page or a reload.

const LOOK_MILLISECONDS = 100;
const setValue = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set;
const seen = new WeakMap();
let owner, sent, isWatching;

function placeOf(area) {
  const key = area.closest(".stElementContainer")?.className.match(/st-key-(\S+)/)?.[1];
  if (!key) return null;
  const [, name, version] = key.match(/^draft-(.+)--(\d+)$/) ?? [];
  return { name, version, item: itemOf(name ?? key) };
}

const itemOf = (name) => `draft ${owner} ${name}`;
const read = (item) => JSON.parse(sessionStorage.getItem(item));

function keep(area, { item, version }) {
  seen.set(area, area.value);
  sessionStorage.setItem(item, JSON.stringify({ text: area.value, version }));
}

function restore(area, { name, item, version }) {
  const draft = read(item);
  if (draft && draft.text !== area.value && (!name || version === "0" || version === draft.version)) {
    setValue.call(area, draft.text);
    area.dispatchEvent(new Event("input", { bubbles: true }));
    // Any other field sends its text when it loses the focus.
    if (!name) area.focus();
  }
  seen.set(area, area.value);
}

function look() {
  for (const area of document.querySelectorAll("textarea:enabled")) {
    const place = placeOf(area);
    if (place && !seen.has(area)) restore(area, place);
    // A chat input empties itself with no event.
    else if (place?.name && seen.get(area) !== area.value) keep(area, place);
  }
}

function watch() {
  const on = (type, act) =>
    document.addEventListener(type, ({ target }) => {
      const place = target.matches?.("textarea") && placeOf(target);
      if (place) act(target, place);
    });
  on("input", keep);
  on("focusout", (area, { name, item }) => name || setTimeout(() => area.isConnected && sessionStorage.removeItem(item)));
  setInterval(look, LOOK_MILLISECONDS);
}

export default function ({ data }) {
  ({ owner, sent } = data);
  for (const [name, version] of Object.entries(sent)) {
    if (read(itemOf(name))?.version !== version) sessionStorage.removeItem(itemOf(name));
  }
  if (!isWatching) watch();
  isWatching = true;
}
