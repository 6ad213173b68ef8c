# Every version keeps its sidebar row, and an edit stops nothing.
- id: chat-edit
  config:
    archiveOriginal: false
