// Lets the benchmark move between sessions without a reload, outside of what it times.
window.__ModuleLoader__.load({
  id: 'dsh-bench-probe',
  factory: () => ({ apply: ctx => void (window.dshContext = ctx) }),
})
