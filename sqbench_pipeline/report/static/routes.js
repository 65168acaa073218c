// The address says what to show: a trial if it names a task, and otherwise the grid.

const main = document.querySelector("main");
const theGrid = loadGrid();
let lastGrid = "#";
let visits = 0;

async function route() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const visit = ++visits, control = document.activeElement.name;
  let content;
  try {
    const grid = await theGrid;
    content = place.task ? await trialPage(grid, place, lastGrid) : gridPage(grid, place);
  } catch (error) {
    content = el("p", { role: "alert" }, error.message);
  }
  if (visit !== visits) return;
  main.replaceChildren(el("div", content));
  const stay = control && main.querySelector(`select[name=${control}]`);
  if (stay) {
    stay.focus();
  } else if (visit > 1) {
    main.focus();
    scrollTo(0, 0);
  }
}

addEventListener("hashchange", (event) => {
  const left = new URL(event.oldURL).hash;
  if (!new URLSearchParams(left.slice(1)).has("task")) lastGrid = left || "#";
  route();
});
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
main.append(el("p.dim", say("loading")));
route();
