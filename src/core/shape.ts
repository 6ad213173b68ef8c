// Short ways to write a JSON Schema that also stands for a type, so that a request is described only once.

export interface Shape<Value> {
  [keyword: string]: unknown
  /** Never set. It only carries the type. */
  describes?: Value
}

export type ValueOf<Described> = Described extends Shape<infer Value> ? Value : never
type ValuesOf<Fields> = { [Key in keyof Fields]: ValueOf<Fields[Key]> }
type Fields = Record<string, Shape<unknown>>

export const string = (rules: object = {}): Shape<string> => ({ type: 'string', ...rules })
export const id: Shape<string> = string({ minLength: 1, maxLength: 256 })
export const index: Shape<number> = { type: 'integer', minimum: 0 }
export const flag: Shape<boolean> = { type: 'boolean' }
export const oneOf = <const Value>(values: readonly Value[]): Shape<Value> => ({ enum: values })
export const listOf = <Value>(items: Shape<Value>): Shape<Value[]> => ({ type: 'array', items })

export const object = <Required extends Fields, Optional extends Fields = Record<never, never>>(
  required: Required,
  optional?: Optional,
): Shape<ValuesOf<Required> & Partial<ValuesOf<Optional>>> => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
})
