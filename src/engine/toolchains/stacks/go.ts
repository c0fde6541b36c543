import {type Proposals, type Stack, when} from '../stack.ts'

export const go: Stack = {
  name: 'Go',
  // `./...` stops at a nested module, so each is a project, whether or not a go.work names it.
  markers: /^go\.mod$/,
  programs: ['go', 'golangci-lint'],
  variables: ['GOFLAGS', 'GOTOOLCHAIN', 'CGO_ENABLED'],
  detect(folder, nested): Proposals {
    const others = nested.map((each) => `${folder.pathTo(each)}/`)
    const sources = folder.files.filter(
      (file) => file.endsWith('.go') && !others.some((other) => file.startsWith(other)),
    )
    const isHelper = folder.lineage.slice(1).some((each) => each.has('go.mod'))
    // A module that only pins the versions of tools has no package, and `go vet` fails on that.
    if (isHelper && sources.every((file) => folder.mentions(/^\/\/go:build (?:tools|ignore)$/m, file))) return []
    const race = folder.ciRuns(/\bgo test\b.* -race\b/) ? ' -race' : ''
    const golangci = folder.lineage.map((each) => each.find(/^\.golangci\.(?:ya?ml|toml|json)$/)).find(Boolean)
    const tests = sources.filter((file) => file.endsWith('_test.go'))
    return [
      // Without -o, a module with one main package would get an executable written into it.
      when('go.mod', 'typecheck', 'go build -o /dev/null ./...'),
      when(golangci, 'lint', 'golangci-lint run') ?? when('go.mod', 'lint', 'go vet ./...'),
      when((tests.length > 0 || !isHelper) && 'go.mod', 'unit', `go test${race} ./...`),
      when(folder.mentions(/^\/\/go:build e2e$/m, ...tests), 'e2e', 'go test -tags=e2e ./...'),
    ]
  },
}
