// A host context as DSH 0.2 gives it to a plugin.
import { buffer } from 'node:stream/consumers'

const OFFERED_BY_THE_STAND_IN = ['sessionController', 'sessionQuery']

export function present(ctx) {
  function get(name) {
    const { services, settings } = ctx.get('dsh02')
    if (settings.missing.includes(name)) return undefined
    if (name === 'connection') return connection(ctx)
    if (!(name in services)) return ctx.get(name)
    const visible = (service, key) => (settings.missing.includes(`${name}.${String(key)}`) ? undefined : service[key])
    return services[name] && new Proxy(services[name], { get: visible })
  }

  return {
    get,
    on: (...args) => ctx.on(...args),
    emit: (...args) => ctx.emit(...args),
    waterfall: (...args) => ctx.waterfall(...args),
    effect: start => ctx.effect(start),
    provide: (name, value) => ctx.provide(name, value),
    inject(names, apply) {
      const real = names.filter(name => !OFFERED_BY_THE_STAND_IN.includes(name))
      ctx.inject(['dsh02', 'webServer', ...real], scope => {
        if (names.every(present(scope).get)) return apply(present(scope))
      })
    },
    // docs/upgrade-guide/v0.2.2-rc.2/cordis-root-and-intercept-metadata, upstream a7beca9f.
    get [Symbol.for('cordis.root')]() {
      return present(ctx.root)
    },
    get root() {
      throw new Error('cannot get property "root" without inject')
    },
  }
}

/** client/connection/src/rpc-host.ts, 3a39e013. Its checks of origin and owner are DSH's, and are left out. */
function connection(ctx) {
  function register({ path, methods, fetch }) {
    async function handler(incoming, outgoing) {
      const { method, headers } = incoming
      if (!methods.includes(method)) return void outgoing.writeHead(404).end()
      const url = `http://${headers.host}${incoming.url}`
      const response = await fetch(new Request(url, { method, headers, body: await buffer(incoming) }))
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.bytes())
    }
    // A route ends with the context that registered it.
    return ctx.effect(() => ctx.webServer.register({ kind: 'exact', path, handler }))
  }

  return {
    fetch: { register },
    rpc: {
      // The same file at eb0a43c7 reads a service that the caller has not injected.
      handle() {
        throw new Error('cannot get property "webServer" without inject')
      },
    },
  }
}
