// The lazy chunk: the surfaces that most visits never open.
import sharedStyles from './panels.css?inline'
import settingsStyles from './settings/settings.css?inline'
import versionStyles from './versions/versions.css?inline'

export { Settings } from './settings/Settings.tsx'
export { VersionsTab } from './versions/VersionsTab.tsx'

export const styles: string = sharedStyles + versionStyles + settingsStyles
