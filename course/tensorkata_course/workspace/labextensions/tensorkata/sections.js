// JupyterLab follows a link to another notebook in Markdown, but not in a widget.

export function followSectionLinks({ content, context }, commands) {
  function follow(event) {
    const link = event.target.closest?.("a.tkp-section");
    if (!link || (event.type === "keydown" && event.key !== "Enter")) return;
    event.preventDefault();
    const [address, place] = link.getAttribute("href").split("#");
    const folders = context.path.split("/").slice(0, -1);
    for (const step of address.split("/")) step === ".." ? folders.pop() : folders.push(step);
    commands.execute("rendermime:handle-local-link", { path: folders.join("/"), id: `#${place}` });
  }
  content.node.addEventListener("click", follow);
  content.node.addEventListener("keydown", follow, true);
}
