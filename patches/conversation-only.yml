# No file is scanned or copied, and the model gets no note.
- id: chat-edit
  config:
    files:
      record: 'off'
    tellModel: false
