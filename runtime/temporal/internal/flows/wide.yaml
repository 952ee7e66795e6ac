Comment: A Map that gives each of its tasks the input's text twice.
StartAt: Each
States:
  Each:
    Type: Map
    ItemsPath: $.items
    ItemSelector: { first.$: $.text, second.$: $.text }
    ItemProcessor:
      StartAt: Work
      States:
        Work: { Type: Task, Resource: "test:work", End: true }
    End: true
