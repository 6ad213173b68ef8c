# No file is scanned or copied, and the model gets nothing but your messages.
- id: chat-edit
  config:
    files:
      record: 'off'
    tellModel: false
