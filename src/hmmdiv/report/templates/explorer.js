// Wires the matrix to `choose`, and returns the function that draws it for the page's choices.
function explorer(choose) {
  const part = (id) => document.getElementById(id);
  const { series, colours } = JSON.parse(part("add-data").textContent);
  const controls = document.querySelector("#explorer form").elements;
  const [cells, canvas] = [part("cells"), part("cells").firstElementChild];
  const format = (value) => value.toLocaleString("en", { maximumSignificantDigits: 5 });
  const offer = (menu, names) => menu.replaceChildren(...names.map((n) => new Option(n, n)));
  const label = (text) => Object.assign(document.createElement("span"), { textContent: text });
  let shown, values, low, high, row, column;

  function load(one, methods) {
    shown = one;
    values = new Float32Array(Uint8Array.from(atob(one.values), (c) => c.charCodeAt(0)).buffer);
    low = values.reduce((least, value) => (value < least ? value : least), 0);
    high = values.reduce((most, value) => (value > most ? value : most), low + 1e-9);
    part("low").textContent = format(low);
    part("high").textContent = `${format(high)} nats`;
    offer(controls.method, methods);
    for (const menu of [controls.phone, controls.other]) offer(menu, one.phones);
    for (const id of ["rows", "columns"]) part(id).replaceChildren(...one.phones.map(label));
    controls.iteration.max = one.iterations.length - 1;
    canvas.width = canvas.height = one.phones.length;
    part("matrix").style.setProperty("--phones", one.phones.length);
  }

  function show(choice) {
    const own = series.filter((one) => one.recipe === choice.recipe && one.group === choice.group);
    part("matrix-figure").hidden = controls.method.form.hidden = !own.length;
    if (!own.length) return;
    const wanted = own.find((one) => one.method === choice.method) ?? own[0];
    if (wanted !== shown) load(wanted, own.map((one) => one.method));
    const { phones, iterations, method } = shown;
    const n = phones.length;
    const asked = iterations.indexOf(Number(choice.iteration));
    const step = asked < 0 ? iterations.length - 1 : asked;
    const matrix = values.subarray(step * n * n, (step + 1) * n * n);
    const image = new ImageData(n, n);
    matrix.forEach((value, i) => {
      const colour = colours[Math.round(255 * Math.sqrt((value - low) / (high - low)))];
      if (colour) image.data.set([...colour, 255], 4 * i);
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
    controls.method.value = method;
    controls.iteration.value = step;
    controls.iteration.ariaValueText = controls.shown.value = iterations[step];
    part("matrix-title").textContent =
      `ADD between the phones of group ${choice.group}, recipe ${choice.recipe}, ` +
      `after iteration ${iterations[step]}, by the method “${method}”.`;

    // A phone that this group lacks stays chosen, for the next group that has it.
    const pair = [choice.phone ?? phones[0], choice.other ?? phones[Math.min(1, n - 1)]];
    [row, column] = pair.map((phone) => phones.indexOf(phone));
    [controls.phone.selectedIndex, controls.other.selectedIndex] = [row, column];
    for (const [id, index] of [["rows", row], ["columns", column]]) {
      [...part(id).children].forEach((name, i) => name.classList.toggle("chosen", i === index));
    }
    part("marker").hidden = row < 0 || column < 0;
    part("marker").style.cssText = `--row: ${row}; --column: ${column}`;
    const add = matrix[row * n + column];
    const name = `(${pair.join(", ")})`;
    part("readout").textContent = part("marker").hidden
      ? `This group has no ADD${name}.`
      : `ADD${name} = ${format(add)}; RADD${name} = ${format(add - matrix[row * n + row])}`;
  }

  function pairAt(...place) {
    const last = shown.phones.length - 1;
    const [phone, other] = place.map((i) => shown.phones[Math.max(0, Math.min(last, i))]);
    return { phone, other };
  }

  cells.addEventListener("click", ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const index = (offset) => Math.floor((offset / box.width) * shown.phones.length);
    choose(pairAt(index(clientY - box.top), index(clientX - box.left)), "replaceState");
  });
  const moves = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    Home: [0, -Infinity], End: [0, Infinity], PageUp: [-Infinity, 0], PageDown: [Infinity, 0],
  };
  cells.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    // Alt or Command with an arrow is the browser's Back and Forward.
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(pairAt(row + move[0], column + move[1]));
    part("marker").scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  // Browsers limit how often the address may change, so a held key or a drag writes it at its end.
  cells.addEventListener("keyup", ({ key }) => key in moves && choose({}, "replaceState"));
  const iteration = () => ({ iteration: shown.iterations[controls.iteration.value] });
  controls.iteration.addEventListener("input", () => choose(iteration()));
  controls.iteration.addEventListener("change", () => choose(iteration(), "replaceState"));
  for (const menu of [controls.method, controls.phone, controls.other]) {
    menu.addEventListener("change", () => choose({ [menu.name]: menu.value }, "replaceState"));
  }
  part("ramp").style.background = `linear-gradient(to right, ${colours.map((c) => `rgb(${c})`)})`;
  part("matrix-fold").open = [...new URLSearchParams(location.search).keys()].some(
    (key) => controls.namedItem(key),
  );
  return show;
}
