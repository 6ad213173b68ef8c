/** Whether a dotted path, which starts with a service's name, leads to a function. */
export function offers(services: { get(name: string): unknown }, path: string): boolean {
  const [name = '', ...keys] = path.split('.')
  return typeof keys.reduce<unknown>((owner, key) => Object(owner)[key], services.get(name)) === 'function'
}
