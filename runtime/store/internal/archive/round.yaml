StartAt: Round
States:
  Round:
    Type: Map
    MaxConcurrency: 3
    End: true
    ItemProcessor:
      StartAt: Ring
      States:
        Ring:
          Type: Task
          Resource: test:ring.waitForTaskToken
          Retry:
            - { ErrorEquals: [Busy], IntervalSeconds: 3600, MaxAttempts: 1 }
          End: true
