// JupyterLab reads plain keys as commands, and `x` cuts the cell.
export function keepKeysFromNotebook(root) {
  // On the focused element itself: its shortcuts are matched before any ancestor is looked at.
  root.addEventListener("focusin", (event) => (event.target.dataset.lmSuppressShortcuts = "true"));
  root.tabIndex = -1; // a click anywhere in the widget puts the focus in it
  root.addEventListener("mousedown", (event) => event.stopPropagation()); // or JupyterLab takes the focus back
}

// The notebook gets only the keys that leave, run or save.
export function shareKeysWithNotebook(root) {
  keepKeysFromNotebook(root);
  root.addEventListener("keydown", (event) => {
    const cell = root.closest(".jp-Cell");
    if (!cell || event.isComposing) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const leaves = event.key === "Escape" || (event.key === "Enter" && (isCommand || event.shiftKey || event.altKey));
    const isEditing = event.target.type === "text" && event.code !== "KeyS";
    if (!leaves && (!isCommand || isEditing)) return;
    if (leaves) cell.focus({ preventScroll: true });
    event.stopPropagation();
    const wasIgnored = event.key !== "Escape" && cell.dispatchEvent(new KeyboardEvent("keydown", event));
    if (leaves || !wasIgnored) event.preventDefault();
  });
}
