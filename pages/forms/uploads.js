// Names the files that the browser refuses as too large. Streamlit's own message goes when the field empties.
// Also spares a folder's upload the thousands of files that the server would only leave out.

const IS_LEFT_OUT = /\/(\.(?!gitignore$)|(node_modules|__pycache__|venv)\/)/;
let isWatching;

function nameTheLargeOnes(field, files) {
  const megabytes = Number(field.className.match(/st-key-upload-of-(\d+)-MB/)[1]);
  const names = files.filter((file) => file.size > megabytes * 1024 * 1024).map((file) => file.name);
  field.querySelector(".too-large")?.remove();
  if (!names.length) return;
  const message = document.createElement("p");
  message.className = "too-large";
  message.role = "alert";
  message.textContent = `Not attached: ${names.join(", ")}. A file can have at most ${megabytes} MB. Split or shorten it.`;
  field.append(message);
}

function onFiles({ target, dataTransfer }) {
  const field = target.closest?.('[class*="st-key-upload-of-"]');
  if (!field) return;
  if (target.webkitdirectory && !dataTransfer) {
    const kept = new DataTransfer();
    for (const file of target.files) if (!IS_LEFT_OUT.test(file.webkitRelativePath)) kept.items.add(file);
    if (kept.files.length) target.files = kept.files;
  }
  nameTheLargeOnes(field, [...((dataTransfer ?? target).files ?? [])]);
}

export default function () {
  if (!isWatching) for (const type of ["change", "drop"]) document.addEventListener(type, onFiles, true);
  isWatching = true;
}
