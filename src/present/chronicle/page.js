// Without a script, as in a phone's file preview, every turn is shown in order.
const turns = [...document.querySelectorAll("article")];
const bar = document.querySelector("nav");
const slider = bar.querySelector("input");
const [earlier, later] = bar.querySelectorAll("button");

function show(wanted) {
  const at = Math.max(0, Math.min(turns.length - 1, wanted));
  turns.forEach((turn, index) => (turn.hidden = index !== at));
  slider.value = at;
  earlier.disabled = at === 0;
  later.disabled = at === turns.length - 1;
  const name = turns[at].querySelector("h2").textContent;
  bar.querySelector("output").textContent = name;
  slider.setAttribute("aria-valuetext", name);
  // A turn that has no map of its own borrows the last before it, whose heading says which turn it shows.
  const map = turns.slice(0, at + 1).reverse().map((turn) => turn.querySelector("figure")).find(Boolean);
  if (map && map.parentNode !== turns[at]) turns[at].prepend(map.cloneNode(true));
}

slider.max = turns.length - 1;
slider.addEventListener("input", () => show(slider.valueAsNumber));
earlier.addEventListener("click", () => show(slider.valueAsNumber - 1));
later.addEventListener("click", () => show(slider.valueAsNumber + 1));
bar.hidden = false;
document.body.classList.add("paged");
show(0);
