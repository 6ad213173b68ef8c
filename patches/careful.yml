# No edit while the agent works, none by a stray double-click, and none by a bare Enter.
- id: chat-edit
  config:
    editable:
      whileRunning: false
    editor:
      doubleClick: false
      sendKey: mod-enter
