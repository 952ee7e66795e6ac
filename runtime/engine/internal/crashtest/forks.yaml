Comment: An iteration has one task, so that its visit does not depend on the timing of the others.
StartAt: Fork
States:
  Fork:
    Type: Parallel
    Next: Join
    Branches:
      - StartAt: Each
        States:
          Each:
            Type: Map
            ItemsPath: $.items
            MaxConcurrency: 3
            End: true
            ItemProcessor:
              StartAt: Item
              States:
                Item: { Type: Task, Resource: "test:step", End: true }
      - StartAt: First
        States:
          First: { Type: Task, Resource: "test:step", Assign: { first.$: $ }, Next: Second }
          Second: { Type: Task, Resource: "test:step", ResultSelector: { both.$: "States.Array($first, $)" }, End: true }
    Parameters: { items.$: "States.Array(1, 2, 3, 4, $)" }
  Join: { Type: Task, Resource: "test:step", End: true }
