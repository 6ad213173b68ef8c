import type { WorkspaceList } from './services.ts'

/**
 * DSH folds a workspace's older sessions behind "Show more", the open one too, and an earlier version is an older
 * session. No service reorders or unfolds the list, so this presses that button.
 */
export function showSidebarRow({ items }: WorkspaceList, sessionId: string): void {
  const title = items.find(workspace => workspace.sessionIds.includes(sessionId))?.title
  for (const more of document.querySelectorAll<HTMLElement>('[role=tree] button[aria-expanded=false]')) {
    const group = more.closest('[role=treeitem]') ? null : more.parentElement
    const isItsWorkspace = group?.querySelector('[role=treeitem]')?.textContent === title
    if (isItsWorkspace && !group?.querySelector('[role=treeitem][aria-selected=true]')) more.click()
  }
}
