
const LIST_PAGE = 20;
const GRID_PAGE = 500;

function readRun() {
  const run = JSON.parse(document.getElementById('data').textContent);
  let before = {};
  for (const result of run.cases) {
    for (const key of ['source', 'test', 'target']) result[key] ??= before[key];
    result.column = [run.overlap && result.source, result.target || 'no target'].filter(Boolean).join(': ');
    before = result;
  }
  run.tests = groupBy(run.cases, (result) => result.test);
  run.notesOf = groupBy(run.notes, (note) => note.test);
  return run;
}

function notesAbout(run, test) {
  const texts = (run.notesOf.get(test) ?? []).map((note) => (run.overlap ? `${note.source}: ` : '') + note.text);
  return [...new Set(texts)].map((text) => element('p', { className: 'note' }, text));
}

function section(id, title, ...content) {
  return element('section', { id }, element('h2', {}, title), content);
}

function pagedList(items, draw) {
  const list = element('div', {});
  return element('div', {}, list, showInPages(list, items, LIST_PAGE, draw));
}

function casesOfKind(run, kind) {
  return run.cases.filter((result) => result.kind === kind);
}

function failuresSection(run) {
  const tests = [...groupBy(casesOfKind(run, 'failed'), (result) => result.test)];
  return tests.length && section('failures', 'Failures', pagedList(tests, ([test, failures]) =>
    foldable([
      element('b', {}, test), ` (${counted(failures.length, 'case')})`,
      element('p', { className: 'gist' }, failures[0].message),
      ...notesAbout(run, test),
    ], () => element('div', { className: 'folded' }, pagedList(failures, caseDetail)))));
}

function tally(cases) {
  const kinds = groupBy(cases, (result) => result.kind);
  const present = Object.keys(KINDS).filter((kind) => kinds.has(kind));
  const count = (kind) => kinds.get(kind).length;
  return {
    className: present[0],
    title: present.map((kind) => `${count(kind)} ${KINDS[kind].label}`).join(', '),
    textContent: KINDS[present[0]].mark +
      (present.length > 1 ? ` ${count(present[0])}/${cases.length}` : ` ${cases.length}`),
  };
}

// A test's row, below which one target's heat map opens at a time.
function gridRows(run, test, columns) {
  const byColumn = groupBy(run.tests.get(test), (result) => result.column);
  const holder = element('td', { colSpan: columns.length + 1 });
  const opened = element('tr', { hidden: true }, holder);
  let chosen;

  function toggle(button, cases) {
    if (chosen) chosen.ariaExpanded = false;
    chosen = chosen === button ? undefined : button;
    opened.hidden = !chosen;
    if (!chosen) return;
    button.ariaExpanded = true;
    holder.replaceChildren(...notesAbout(run, test), heatmap(cases));
  }

  const cells = columns.map((column) => {
    const cases = byColumn.get(column);
    const button = cases &&
      element('button', { ...tally(cases), ariaExpanded: false, onclick: () => toggle(button, cases) });
    return element('td', {}, button);
  });
  return element('tbody', {}, element('tr', {}, element('th', { scope: 'row' }, test), cells), opened);
}

function gridTable(run, tests) {
  const columns = [...new Set(tests.flatMap((test) => run.tests.get(test).map((result) => result.column)))];
  const table = element('table', { className: 'grid' }, element('thead', {},
    element('tr', {}, element('td', {}), columns.map((column) => element('th', { scope: 'col' }, column)))));
  return element('div', {}, table, showInPages(table, tests, GRID_PAGE, (test) => gridRows(run, test, columns)));
}

// Tests that share no target, such as those of two drivers, go in tables of their own.
function relatedTests(run, tests) {
  let groups = [];
  for (const test of tests) {
    const columns = new Set(run.tests.get(test).map((result) => result.column));
    const related = groups.filter((group) => [...group].some((column) => columns.has(column)));
    groups = groups.filter((group) => !related.includes(group));
    groups.push(new Set([...columns, ...related.flatMap((group) => [...group])]));
  }
  return [...groupBy(tests, (test) => groups.find((group) => group.has(run.tests.get(test)[0].column))).values()];
}

function gridSection(run) {
  const tables = element('div', {});
  const words = element('input', { type: 'search', placeholder: 'Filter tests', ariaLabel: 'Filter tests', oninput: draw });
  const troubled = element('input', { type: 'checkbox', onchange: draw });

  function draw() {
    const tests = [...run.tests.keys()].filter((test) =>
      test.toLowerCase().includes(words.value.toLowerCase()) &&
      (!troubled.checked || ['failed', 'known'].includes(worstCase(run.tests.get(test)).kind)));
    tables.replaceChildren(...relatedTests(run, tests).map((group) => gridTable(run, group)));
  }

  draw();
  const key = Object.entries(KINDS).map(([kind, { mark, label }]) =>
    element('span', { className: `chip ${kind}` }, `${mark} ${label}`));
  return run.cases.length && section('grid', 'Tests by target',
    element('p', { className: 'controls' }, words,
      element('label', {}, troubled, ' only failures and known issues'), element('span', {}, key)),
    tables);
}

function reasonsSection(run, kind, title) {
  const reasons = [...groupBy(casesOfKind(run, kind), (result) => result.reason ?? '(no reason given)')]
    .sort(([, a], [, b]) => b.length - a.length);
  return reasons.length && section(kind, title, pagedList(reasons, ([reason, cases]) =>
    foldable([element('span', { className: `chip count ${kind}` }, `${cases.length}`), ' ', reason],
      () => element('div', { className: 'folded' }, pagedList(cases, caseDetail)))));
}

// The longest sweeps say the most, so they come first.
function plotsSection(run) {
  const sizeCount = (cases) => new Set(cases.flatMap((result) => result.measurements.map((point) => point.size))).size;
  const tests = [...groupBy(run.cases.filter((result) => result.measurements), (result) => result.test)]
    .map(([test, cases]) => ({ test, cases, sizes: sizeCount(cases) }))
    .sort((a, b) => b.sizes - a.sizes);
  return tests.length && section('plots', 'Bandwidth and latency', pagedList(tests, ({ test, cases, sizes }) =>
    foldable([element('b', {}, test), ` (${counted(sizes, 'size')})`], () => testPlots(cases), test === tests[0].test)));
}

function showRun(run) {
  const targets = notesAbout(run, '');
  const sections = [
    failuresSection(run),
    gridSection(run),
    reasonsSection(run, 'known', 'Known issues'),
    reasonsSection(run, 'mended', 'Known issues that did not occur'),
    reasonsSection(run, 'skipped', 'Skips by reason'),
    plotsSection(run),
    targets.length && section('targets', 'Targets', targets),
  ].filter(Boolean);
  document.querySelector('header').append(element('nav', {},
    sections.map((part) => element('a', { href: `#${part.id}` }, part.firstChild.textContent))));
  document.querySelector('main').replaceChildren(...sections);
}

showRun(readRun());
