/** Takes files that are dropped anywhere in the window, which would otherwise leave the page to show them. */

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
const isOnTask = ({ target }: Event) =>
  target instanceof Element && Boolean(target.closest("task-field, inputs-form"));

export function takeDrops(part: HTMLElement, take: (files: File[], onTask: boolean) => unknown) {
  const clear = () => part.classList.remove("dropping", "dropping-on-task");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    part.classList.toggle("dropping", !isOnTask(event));
    part.classList.toggle("dropping-on-task", isOnTask(event));
  });
  addEventListener("dragleave", clear);
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    clear();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) take(files, isOnTask(event));
  });
}
