// Keeps what is typed in a field in the tab's storage until the server has it, and puts it back
// when the field is drawn anew: after a rerun, a change of page or a reload.

const SYNC_MILLISECONDS = 100;
const FIELDS = ":is(textarea, [data-testid=stTextInput] input, [data-testid=stNumberInput] input):enabled";
const seen = new WeakMap();
let owner, sent, isWatching;

// Returns a field's storage `item` and, if `draft_key` made its key, its `name` and `version`. Null for a secret.
function placeOf(area) {
  const key = area.closest(".stElementContainer")?.className.match(/st-key-(\S+)/)?.[1];
  // By its key, since a password that is shown is a field like any other.
  if (!key || key.startsWith("secret-")) return null;
  const [, name, version] = key.match(/^draft-(.+)--(\d+)$/) ?? [];
  return { name, version, item: itemOf(name ?? key) };
}

const itemOf = (name) => `draft ${owner} ${name}`;
const read = (item) => JSON.parse(sessionStorage.getItem(item));

function saveDraft(area, { item, version }) {
  seen.set(area, area.value);
  const isAddress = item.endsWith("base_url") || (area.tagName === "INPUT" && area.value.includes("://"));
  const mayHoldSecret = isAddress && /[@?]/.test(area.value);
  if (mayHoldSecret) sessionStorage.removeItem(item);
  else sessionStorage.setItem(item, JSON.stringify({ text: area.value, version }));
}

function restoreDraft(area, { name, item, version }) {
  const draft = read(item);
  if (draft && draft.text !== area.value && (!name || version === "0" || version === draft.version)) {
    // React would not notice a plain assignment.
    Reflect.set(Object.getPrototypeOf(area), "value", draft.text, area);
    area.dispatchEvent(new Event("input", { bubbles: true }));
    // Any other field sends its text when it loses the focus.
    if (!name) area.focus();
  } else if (!name) sessionStorage.removeItem(item);
  seen.set(area, area.value);
}

function syncFields() {
  for (const area of document.querySelectorAll(FIELDS)) {
    const place = placeOf(area);
    if (place && !seen.has(area)) restoreDraft(area, place);
    // No event is fired when a chat input empties itself, or when an arrow key changes a number.
    else if (place && seen.get(area) !== area.value && (place.name || read(place.item))) saveDraft(area, place);
  }
}

function watch() {
  const on = (type, act) =>
    document.addEventListener(type, ({ target, key }) => {
      const place = target.matches?.(FIELDS) && placeOf(target);
      if (place) act(target, place, key);
    });
  on("input", saveDraft);
  on("focusout", (area, { name, item }) => name || setTimeout(() => area.isConnected && sessionStorage.removeItem(item)));
  on("keyup", (area, { item }, key) => key === "Enter" && area.matches("input") && sessionStorage.removeItem(item));
  setInterval(syncFields, SYNC_MILLISECONDS);
}

export default function ({ data }) {
  [owner, sent] = data;
  for (const [name, version] of Object.entries(sent)) {
    if (read(itemOf(name))?.version !== version) sessionStorage.removeItem(itemOf(name));
  }
  if (!isWatching) watch();
  isWatching = true;
}
