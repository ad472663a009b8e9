"""The canary: notices that the rules, a plan or a receipt have drifted. It makes no call to any model."""
