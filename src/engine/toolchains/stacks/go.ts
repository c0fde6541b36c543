import {type Proposals, type Stack, when} from '../stack.ts'

export const go: Stack = {
  name: 'Go',
  // `./...` stops at a nested module, so each is a project, whether or not a go.work names it.
  markers: /^go\.mod$/,
  programs: ['go', 'golangci-lint'],
  variables: ['GOFLAGS', 'GOTOOLCHAIN', 'CGO_ENABLED'],
  detect(folder): Proposals {
    const golangci = folder.lineage.map((each) => each.find(/^\.golangci\.(?:ya?ml|toml|json)$/)).find(Boolean)
    const tests = folder.files.filter((file) => file.endsWith('_test.go'))
    return [
      // Without -o, a module with one main package would get an executable written into it.
      when('go.mod', 'typecheck', 'go build -o /dev/null ./...'),
      when(golangci, 'lint', 'golangci-lint run') ?? when('go.mod', 'lint', 'go vet ./...'),
      when('go.mod', 'unit', 'go test ./...'),
      when(folder.mentions(/^\/\/go:build e2e$/m, ...tests), 'e2e', 'go test -tags=e2e ./...'),
    ]
  },
}
