Comment: Asks for approval, and then pays everybody.
StartAt: Request approval
States:
  Request approval:
    Type: Task
    Resource: arn:aws:states:::sqs:sendMessage.waitForTaskToken
    TimeoutSeconds: 86400
    Parameters:
      to: ${Approver}
      month.$: $.month
      count.$: States.ArrayLength($.salaries)
      token.$: $$.Task.Token
    ResultPath: null
    Next: Pay everybody

  Pay everybody:
    Type: Map
    ItemsPath: $.salaries
    MaxConcurrency: 10
    End: true
    ItemProcessor:
      StartAt: Transfer
      States:
        Transfer:
          Type: Task
          Resource: ${TransferFunctionArn}
          Retry:
            - ErrorEquals: [BankBusy]
              IntervalSeconds: 1
          Catch:
            - ErrorEquals: [AccountClosed]
              ResultPath: null
              Next: Send cheque
          End: true
        Send cheque:
          Type: Task
          Resource: ${ChequeFunctionArn}
          End: true
