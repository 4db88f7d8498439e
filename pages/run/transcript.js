// Draws blocks of HTML, which the server has already escaped, and touches only those that changed.
// So nothing flickers, open folds stay open, and the reader's place holds.

const NEAR_BOTTOM_PIXELS = 90;
const HIDDEN_WAIT_SECONDS = 2;
const RERUN_WAIT_SECONDS = 2;
const HOLD_SECONDS = 0.8;
// The height at the top that the page's header covers, and on a phone the tabs.
const COVERED_PIXELS = 150;
const ANSWERS = ".bubble:is(.assistant, .seat, .corrector)";

// Returns the nearest ancestor that scrolls, also outside the component.
function scrollerOf(element) {
  for (let node = element; node; node = node.parentElement ?? node.getRootNode().host) {
    if (/auto|scroll/.test(getComputedStyle(node).overflowY) && node.clientHeight > 200) return node;
  }
  return document.scrollingElement;
}

function isAtBottom(scroller) {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_BOTTOM_PIXELS;
}

// Scrolls to the end and holds there briefly, since what Streamlit draws under the transcript arrives late.
// With an `answer`, it goes no further than keeps the start of that in view.
function holdAtBottom(scroller, answer) {
  const toBottom = () => {
    scroller.scrollTop = scroller.scrollHeight;
    if (answer) scroller.scrollTop += Math.min(0, answer.getBoundingClientRect().top - COVERED_PIXELS);
    return scroller.scrollTop;
  };
  let place = toBottom();
  const timer = setInterval(() => {
    const readerMovedUp = scroller.scrollTop < place - 1 && !isAtBottom(scroller);
    if (readerMovedUp) clearInterval(timer);
    else place = toBottom();
  }, 40);
  setTimeout(() => clearInterval(timer), 1000 * HOLD_SECONDS);
}

// Replaces a block's HTML, and keeps its folds open or closed.
function redraw(node, html) {
  const open = [...node.querySelectorAll("details")].map((fold) => fold.open);
  node.innerHTML = node.drawn = html;
  node.querySelectorAll("details").forEach((fold, index) => (fold.open = open[index] ?? fold.open));
}

// Draws the blocks from index `start` on. With `keepUp`, a reader who is at the end stays there.
function draw(root, { blocks, start = 0, settled = 0, moment = 0, panel }, keepUp) {
  if (moment < root.moment) return;
  Object.assign(root, { moment, settled });
  const scroller = scrollerOf(root);
  const atBottom = isAtBottom(scroller);
  if (panel) drawPanel(root.previousElementSibling, panel);
  const isDrawn = (html, offset) => root.children[start + offset]?.drawn === html;
  if (root.children.length === start + blocks.length && blocks.every(isDrawn) && !panel) return;
  blocks.forEach((html, offset) => {
    const node = root.children[start + offset] ?? root.appendChild(document.createElement("div"));
    if (node.drawn !== html) redraw(node, html);
  });
  while (root.children.length > start + blocks.length) root.lastChild.remove();
  if (keepUp && atBottom && !root.hidden) scroller.scrollTop = scroller.scrollHeight;
}

// A rerun draws a dialog anew, and the keys that are pressed meanwhile are lost.
const isEditing = () => Boolean(document.querySelector('[data-testid="stDialog"]'));

// Polls the feed for new blocks.
// It asks only once the last answer is in, so a busy server never builds up a queue. When the run
// has ended, or the feed is lost, it has the page rerun, which brings a new ticket or none.
function follow(root, { ticket }, rerun) {
  // Beside the page that was loaded, as Streamlit's own files are, whatever path a proxy puts in front.
  const address = new URL("_feed", performance.getEntriesByType("navigation")[0].name);
  const socket = new WebSocket(address.href.replace(/^http/, "ws"));
  const isCurrent = () => root.isConnected && root.ticket === ticket;
  const drawnSoFar = () => `${root.settled} ${root.previousElementSibling.version ?? 0}`;
  const ask = () => (isCurrent() ? socket.send(`${ticket} ${drawnSoFar()}`) : socket.close());
  socket.onopen = ask;
  socket.onmessage = ({ data }) => {
    if (!isCurrent()) return socket.close();
    const update = JSON.parse(data);
    // The rerun draws the ending, so that it appears together with its controls.
    if (update.ended && !isEditing()) {
      // What the rerun adds under the transcript may arrive before it does.
      root.endedAtBottom = isAtBottom(scrollerOf(root));
      rerun();
      return socket.close();
    }
    draw(root, update, true);
    setTimeout(ask, 1000 * Math.max(update.wait, document.hidden ? HIDDEN_WAIT_SECONDS : 0));
  };
  socket.onclose = () => {
    const timer = setInterval(() => {
      if (!isCurrent()) clearInterval(timer);
      else if (!isEditing()) rerun();
    }, 1000 * RERUN_WAIT_SECONDS);
  };
}

async function copy(button, text) {
  const label = (button.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = "The browser would not copy it: use Download";
  }
  setTimeout(() => (button.textContent = label), 2500);
}

// On a phone the sidebar lies over the page.
function closePhoneSidebar() {
  if (!matchMedia("(max-width: 767px)").matches) return;
  document.querySelector('[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click();
}

export default function ({ data: [data], parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#conversation");
  // Streamlit calls this after an await, so on a busy computer an older rerun can arrive last.
  if (data.moment <= root.rerunAt) return;
  root.rerunAt = data.moment;
  const isAsked = data.question !== undefined && data.question !== root.question;
  const hasSent = data.sentAt > root.sentAt;
  root.sentAt = data.sentAt;
  const hasJustEnded = root.ticket && !data.feed && (root.endedAtBottom || isAtBottom(scrollerOf(root)));
  root.endedAtBottom = false;
  // What is new, or needs the reader, is at the end.
  const isOpenedOrResumed = !root.ticket && (data.feed || (data.opensAtEnd && !root.children.length));
  root.question = data.question;
  if (data.opensAtEnd !== undefined && !root.children.length) closePhoneSidebar();
  draw(root, data, data.feed);
  const isJudged = data.judgedAt > root.judgedAt;
  root.judgedAt = data.judgedAt;
  root.awaitsAnswer ||= hasSent;
  if (isAsked || isJudged || ((hasJustEnded || isOpenedOrResumed || hasSent) && !root.hidden)) {
    const answers = root.awaitsAnswer && !data.feed && !isAsked ? root.querySelectorAll(ANSWERS) : [];
    holdAtBottom(scrollerOf(root), answers[answers.length - 1]);
  }
  if (!data.feed) root.awaitsAnswer = false;
  root.ticket = data.feed?.ticket;
  if (data.feed) follow(root, data.feed, () => setTriggerValue("behind", Date.now()));

  root.onclick = (click) => {
    const number = click.target.closest("[data-message]")?.dataset.message;
    if (number) setTriggerValue("message", Number(number));
    // The browser finds no anchor inside a component.
    const link = click.target.closest('a[href^="#message-"]');
    if (link) {
      click.preventDefault();
      const sought = root.querySelector(link.getAttribute("href"));
      root.querySelector(".sought")?.classList.remove("sought");
      sought?.classList.add("sought");
      sought?.focus({ preventScroll: true });
      sought?.scrollIntoView({ block: "center" });
    }
    const button = click.target.closest("[data-copy]");
    if (button) copy(button, data.copies[button.dataset.copy]);
  };
}
