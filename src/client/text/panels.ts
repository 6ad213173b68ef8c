// The words that only the lazy chunk needs.
import { createMemo, type Accessor } from 'solid-js'
import { en as sharedEn } from './en.ts'
import { translator, type TextKey, type Translate } from './index.ts'
import { zh as sharedZh } from './zh.ts'

const en = {
  noVersions: 'No other versions yet. Edit a message or retry a reply, and they appear here.',
  versionsHint: 'Click a version or press Enter to go there. Tick two, or press Space, to compare them.',
  messageNumber: 'Message {}',
  current: 'Current',
  working: 'Working',
  compare: 'Compare {}',
  comparison: 'Comparison',
  closeComparison: 'Close comparison',
  promptChanges: 'Prompt changes',
  samePrompt: 'The prompts are the same.',
  unchanged: '{} unchanged characters',
  omitted: '{} more characters',
  copy: 'Copy',
  copied: 'Copied',
  footnotes: 'Footnotes',
  attached: 'Attached: {}',
  toolCalls: 'Tool calls: {}',
  noReply: 'No reply.',
  goThere: 'Go to this version',
  loading: 'Loading…',

  archiveOriginalHelp: 'Keep one sidebar row per conversation. The arrows on a message reach the other versions.',
  stopActivity: 'Stop running work',
  stopActivityHelp: 'Before an edit that archives, stop the turn, jobs and sub-agents of every version.',
  overrides: 'Overrides cordis.patch.yml',
  reset: 'Reset',
  archived: 'Archived originals',
  noneArchived: 'Nothing is archived.',
  search: 'Search archived originals',
  noMatch: 'Nothing matches.',
  restore: 'Restore',
  restored: 'It is back in the sidebar.',
  restoreAll: 'Show all in the sidebar',
  showMore: 'Show more',
  unknownPrompt: 'No record of its edit',
  config: 'Config in force',
  configInvalid: 'Editing is off until this is fixed in cordis.patch.yml:',
  compatibility: 'Compatibility',
  compatible: 'This DSH offers everything that editing needs (the {} adapter).',
  skippedRecords: 'Stored records that are damaged or from a newer release, and were left untouched: {}',
}

const zh: typeof en = {
  noVersions: '还没有其他版本。编辑消息或重试回复后，它们会出现在这里。',
  versionsHint: '点击版本或按 Enter 前往。勾选两个（或按空格）进行对比。',
  messageNumber: '第 {} 条消息',
  current: '当前',
  working: '运行中',
  compare: '对比 {}',
  comparison: '对比',
  closeComparison: '关闭对比',
  promptChanges: '提示词改动',
  samePrompt: '两个提示词相同。',
  unchanged: '{} 个字符未改动',
  omitted: '还有 {} 个字符',
  copy: '复制',
  copied: '已复制',
  footnotes: '脚注',
  attached: '附件：{}',
  toolCalls: '工具调用：{}',
  noReply: '没有回复。',
  goThere: '前往此版本',
  loading: '加载中…',

  archiveOriginalHelp: '每个对话在侧边栏只占一行，其他版本可通过消息上的箭头前往。',
  stopActivity: '停止运行中的任务',
  stopActivityHelp: '归档原版本的编辑会先停止所有版本的轮次、后台任务和子智能体。',
  overrides: '已覆盖 cordis.patch.yml',
  reset: '重置',
  archived: '已归档的原版本',
  noneArchived: '没有已归档的版本。',
  search: '搜索已归档的原版本',
  noMatch: '没有匹配项。',
  restore: '恢复',
  restored: '已恢复到侧边栏。',
  restoreAll: '全部显示在侧边栏',
  showMore: '显示更多',
  unknownPrompt: '没有它的编辑记录',
  config: '当前配置',
  configInvalid: '在 cordis.patch.yml 中修正以下问题之前，编辑保持关闭：',
  compatibility: '兼容性',
  compatible: '此 DSH 提供了编辑所需的全部能力（{} 适配器）。',
  skippedRecords: '已损坏或来自更新版本、未作改动的存储记录：{}',
}

export type PanelTranslate = Translate<TextKey | keyof typeof en>

export const createPanelTranslate = (language: Accessor<string>): PanelTranslate =>
  translator(language, { ...sharedEn, ...en }, { ...sharedZh, ...zh })

export function createDateFormat(language: Accessor<string>): (time: number) => string {
  const format = createMemo(() => new Intl.DateTimeFormat(language(), { dateStyle: 'medium', timeStyle: 'short' }))
  return time => format().format(time)
}
