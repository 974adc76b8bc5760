SELECT needed FROM recovery
