// Draws blocks of HTML, which the server has already escaped, and touches only those that changed.
// So nothing flickers, open folds stay open, and the reader's place holds.

const NEAR_BOTTOM_PIXELS = 90;

function scrollerOf(element) {
  for (let node = element; node; node = node.parentElement ?? node.getRootNode().host) {
    if (/auto|scroll/.test(getComputedStyle(node).overflowY) && node.clientHeight > 200) return node;
  }
  return document.scrollingElement;
}

function redraw(node, html) {
  const open = [...node.querySelectorAll("details")].map((fold) => fold.open);
  node.innerHTML = node.drawn = html;
  node.querySelectorAll("details").forEach((fold, index) => (fold.open = open[index] ?? fold.open));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".transcript");
  // Streamlit calls this after an await, so on a busy computer an older update can arrive last.
  if (data.version < root.version) return;
  root.version = data.version;
  if (root.children.length < data.start) return setTriggerValue("behind", true);

  const scroller = scrollerOf(root);
  const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_BOTTOM_PIXELS;
  const wasLive = root.live;
  root.live = data.live;
  data.blocks.forEach((html, offset) => {
    const node = root.children[data.start + offset] ?? root.appendChild(document.createElement("div"));
    if (node.drawn !== html) redraw(node, html);
  });
  while (root.children.length > data.start + data.blocks.length) root.lastChild.remove();
  if (following && (data.live || wasLive)) scroller.scrollTop = scroller.scrollHeight;

  root.onclick = (click) => {
    const number = click.target.closest("[data-message]")?.dataset.message;
    if (number) setTriggerValue("message", Number(number));
  };
}
