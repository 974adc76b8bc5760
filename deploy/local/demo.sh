# shellcheck shell=bash
demo() {
    stack_up "$@"
}
