// The models that DSH offers, and what a session's composer has chosen.
import type { ModelOption } from '../../core/replies.ts'
import { serviceOf, type Line, type ModelGroup } from './line.ts'
import type { Host } from './port.ts'
import type { Context } from './services.ts'

export function models(
  root: Context,
  line: () => Line,
): Pick<Host, 'composerSettings' | 'takesImages' | 'omitsHistoryImages'> {
  return {
    async composerSettings(sessionId) {
      const { current, groups } = await line().models(sessionId)
      const agent = root.get('agents').get(sessionId)
      const plan = agent && serviceOf(root, agent, 'planMode')?.get(agent)
      return { model: current, planMode: plan?.pending ?? plan?.active ?? false, models: groups.flatMap(toOptions) }
    },

    async takesImages(choice) {
      await root.get('llm').resolveCallConfig(choice)
      const { inputModalities } = await root.get('llm').resolveModelInfo(choice.provider, choice.model)
      return inputModalities?.includes('image') ?? true
    },

    omitsHistoryImages: () => line().omitsHistoryImages(),
  }
}

function toOptions(group: ModelGroup): ModelOption[] {
  return group.models.map(({ id, name, reasoning }) => ({
    provider: group.id,
    providerName: group.name,
    model: id,
    name,
    efforts: reasoning?.efforts.map(effort => ({ id: effort.id, name: effort.name })) ?? [],
    defaultEffort: reasoning?.defaultEffort,
  }))
}
