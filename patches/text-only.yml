# An edit sends text alone. The editor says which attachments it drops.
- id: chat-edit
  config:
    attachments:
      images: drop
      files: drop
      allowAdding: false
