# Only what differs from detekt's defaults.
complexity:
  TooManyFunctions:
    ignorePrivate: true
    ignoreOverridden: true
    thresholdInClasses: 16
  LongParameterList:
    ignoreDefaultParameters: true
style:
  ReturnCount:
    excludeGuardClauses: true
