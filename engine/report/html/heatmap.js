
const HEATMAP_COLUMNS = 40;
const HEATMAP_PAGE = 40;

// How many of the leading axes make the rows. The others make the columns.
function rowAxisCount(cases) {
  const axisCount = cases[0].axes.length / 2;
  let first = axisCount;
  for (let columns = 1; first > 0 && columns * columns < 2 * cases.length; first--) {
    columns *= new Set(cases.map((result) => result.axes[2 * first - 1])).size;
    if (columns > HEATMAP_COLUMNS || (first === 1 && axisCount > 1)) break;
  }
  return first;
}

// Gives {columns, rows}; a row is {label, cells}, and a cell is its cases, if there are any.
function gridLayout(cases, rowAxes) {
  const columnOf = (result) => axisPairs(result).slice(rowAxes).join(' ');
  const columns = [...groupBy(cases, columnOf).keys()];
  const rows = [...groupBy(cases, (result) => axisPairs(result).slice(0, rowAxes).join(' '))]
    .map(([label, members]) => {
      const cells = groupBy(members, columnOf);
      return { label, cells: columns.map((column) => cells.get(column)) };
    });
  return { columns, rows };
}

// For a last axis that is too long for a row: the cases wrap, and a row shows where it starts.
function wrappedLayout(cases) {
  const rows = [];
  for (const members of groupBy(cases, (result) => axisPairs(result).slice(0, -1).join(' ')).values()) {
    for (let i = 0; i < members.length; i += HEATMAP_COLUMNS) {
      const cells = members.slice(i, i + HEATMAP_COLUMNS).map((result) => [result]);
      rows.push({ label: axisPairs(members[i]).join(' ') + (cells.length > 1 ? ' …' : ''), cells });
    }
  }
  return { columns: [], rows };
}

function heatmapLayout(cases) {
  const rowAxes = rowAxisCount(cases);
  const layout = rowAxes < cases[0].axes.length / 2 ? gridLayout(cases, rowAxes) : wrappedLayout(cases);
  if (layout.rows.length > HEATMAP_PAGE) {
    const has = (kind, row) => row.cells.some((cell) => cell?.some((result) => result.kind === kind));
    const ranks = groupBy(layout.rows, (row) => ['failed', 'known'].find((kind) => has(kind, row)));
    layout.rows = ['failed', 'known', undefined].flatMap((kind) => ranks.get(kind) ?? []);
    layout.reordered = ranks.size > 1;
  }
  return layout;
}

// The cases of one test on one target. A square opens to its case, and the worst starts open.
function heatmap(cases) {
  const layout = heatmapLayout(cases);
  const detail = element('div', {});
  const worst = worstCase(cases);
  let chosen;

  function choose(button, members) {
    chosen?.classList.remove('chosen');
    chosen = button;
    button.classList.add('chosen');
    detail.replaceChildren(...members.slice(0, HEATMAP_PAGE).map(caseDetail));
  }

  function square(members) {
    if (!members) return element('td', {});
    const result = worstCase(members);
    const title = `${axisPairs(result).join(' ')}: ${KINDS[result.kind].label}`;
    const button = element('button',
      { className: result.kind, title, ariaLabel: title, onclick: () => choose(button, members) },
      KINDS[result.kind].mark);
    if (result === worst) choose(button, members);
    return element('td', {}, button);
  }

  const body = element('tbody', {});
  const more = showInPages(body, layout.rows, HEATMAP_PAGE,
    (row) => element('tr', {}, element('th', { scope: 'row' }, row.label), row.cells.map(square)));
  const head = element('thead', {}, element('tr', {}, element('td', {}),
    layout.columns.map((column) => element('th', { scope: 'col' }, element('span', {}, column)))));
  return element('div', { className: 'opened' },
    element('div', { className: 'map', hidden: cases.length === 1 },
      layout.reordered && element('p', { className: 'hint' }, 'Rows with failures come first.'),
      element('table', { className: 'heatmap' }, head, body), more),
    detail);
}
