# The values are the defaults. docs/configuration.md explains each key.
- insert:
    - id: chat-edit
      name: dsh-chat-edit
      config:
        archiveOriginal: true
        stopActivity: true
        tellModel: true
        editable:
          first: true
          followUp: true
          steering: true
          replies: true
          whileRunning: true
        attachments:
          images: keep # keep | drop | block
          files: keep # keep | drop | block
          allowAdding: true
        files:
          record: all # all | file-tools | off
          restore: false
          neverCopy: []
          keepDays: 30
          maxMegabytes: 2000
        editor:
          doubleClick: true
          sendKey: enter # enter | mod-enter
          upArrow: true
