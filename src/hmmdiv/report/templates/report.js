"use strict";

// One choice of group shows that group in every set of figures.
function showGroup(name) {
  for (const tabs of document.querySelectorAll(".tabs")) {
    const select = tabs.querySelector("select");
    const index = [...select.options].findIndex((option) => option.value === name);
    if (index >= 0) select.selectedIndex = index;
    tabs.querySelectorAll("figure").forEach((figure, i) => (figure.hidden = i !== select.selectedIndex));
  }
}

function explore(section) {
  const { series, colours } = JSON.parse(document.getElementById("add-data").textContent);
  const controls = section.querySelector("form").elements;
  const canvas = section.querySelector("canvas");
  const readout = document.getElementById("readout");
  const css = colours.map((rgb) => `rgb(${rgb})`);
  const format = (value) => value.toLocaleString("en", { maximumSignificantDigits: 5 });
  let chosen, values, low, high, matrix, cell, margin;

  // Each menu offers what exists for the choices before it, and keeps its own choice if it can.
  function choose() {
    let left = series;
    for (const key of ["recipe", "group", "method"]) {
      const names = [...new Set(left.map((one) => one[key]))];
      const name = names.includes(controls[key].value) ? controls[key].value : names[0];
      controls[key].replaceChildren(...names.map((text) => new Option(text, text)));
      controls[key].value = name;
      left = left.filter((one) => one[key] === name);
    }
    const before = chosen ? chosen.iterations[controls.iteration.value] : -1;
    chosen = left[0];
    values = new Float32Array(Uint8Array.from(atob(chosen.values), (c) => c.charCodeAt(0)).buffer);
    low = values.reduce((least, value) => (value < least ? value : least), 0);
    high = values.reduce((most, value) => (value > most ? value : most), low + 1e-9);
    const same = chosen.iterations.indexOf(before);
    controls.iteration.max = chosen.iterations.length - 1;
    controls.iteration.value = same < 0 ? controls.iteration.max : same;
    document.getElementById("low").textContent = format(low);
    document.getElementById("high").textContent = `${format(high)} nats`;
    draw();
  }

  function draw() {
    const phones = chosen.phones, n = phones.length, step = Number(controls.iteration.value);
    matrix = values.subarray(step * n * n, (step + 1) * n * n);
    controls.shown.value = chosen.iterations[step];
    readout.textContent = "Point at a cell to read its value.";
    cell = Math.max(9, Math.min(36, Math.floor(680 / n)));
    const font = `${Math.min(12, cell)}px system-ui, sans-serif`;
    const pen = canvas.getContext("2d");
    pen.font = font;
    margin = 6 + Math.ceil(Math.min(120, Math.max(...phones.map((p) => pen.measureText(p).width))));
    const side = margin + n * cell, sharpness = Math.ceil(window.devicePixelRatio);
    canvas.width = canvas.height = side * sharpness;
    canvas.style.width = `${side}px`;
    pen.scale(sharpness, sharpness);
    Object.assign(pen, { font, textBaseline: "middle", textAlign: "right" });
    phones.forEach((phone, i) => pen.fillText(phone, margin - 4, margin + (i + 0.5) * cell));
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "left";
    phones.forEach((phone, i) => pen.fillText(phone, 4 - margin, margin + (i + 0.5) * cell));
    pen.restore();
    matrix.forEach((value, i) => {
      pen.fillStyle = css[Math.round(255 * Math.sqrt((value - low) / (high - low)))] ?? "#fff";
      pen.fillRect(margin + (i % n) * cell, margin + Math.floor(i / n) * cell, cell, cell);
    });
  }

  canvas.addEventListener("pointermove", (event) => {
    const box = canvas.getBoundingClientRect(), n = chosen.phones.length;
    const row = Math.floor((event.clientY - box.top - margin) / cell);
    const column = Math.floor((event.clientX - box.left - margin) / cell);
    if (row < 0 || column < 0 || row >= n || column >= n) return;
    const pair = `(${chosen.phones[row]}, ${chosen.phones[column]})`, add = matrix[row * n + column];
    const radd = add - matrix[row * n + row];
    canvas.title = readout.textContent = `ADD${pair} = ${format(add)}; RADD${pair} = ${format(radd)}`;
  });
  for (const key of ["recipe", "group", "method"]) controls[key].addEventListener("change", choose);
  controls.iteration.addEventListener("input", draw);
  document.getElementById("ramp").style.background = `linear-gradient(to right, ${css})`;
  choose();
}

for (const select of document.querySelectorAll(".tabs select")) {
  select.addEventListener("change", () => showGroup(select.value));
}
showGroup();
document.querySelectorAll("#explorer").forEach(explore);
