import type {Folder} from '../folder.ts'
import {type Proposal, type Proposals, type Stack, when} from '../stack.ts'

const GRADLE_FILE = /(?:^|\/)(?:build|settings)\.gradle(?:\.kts)?$/
const JVM = {oneAtATime: true, variables: ['JAVA_HOME'], covers: () => true}

export const maven: Stack = {
  ...JVM,
  name: 'Maven',
  markers: /^pom\.xml$/,
  programs: ['mvn', 'mvnw', 'java'],
  detect(folder): Proposals {
    const mvn = `${folder.has('mvnw') ? './mvnw' : 'mvn'} -B -ntp`
    const plugin = (name: string, stage: string, goal: string): Proposal | undefined =>
      when(declares(folder, name) && `${name} in pom.xml`, stage, `${mvn} ${goal}`)
    return [
      when('pom.xml', 'typecheck', `${mvn} test-compile`),
      plugin('maven-checkstyle-plugin', 'lint', 'checkstyle:check'),
      plugin('spotless-maven-plugin', 'lint', 'spotless:check'),
      plugin('maven-pmd-plugin', 'lint', 'pmd:check'),
      when('pom.xml', 'unit', `${mvn} test`),
      plugin('maven-failsafe-plugin', 'e2e', 'verify'),
    ]
  },
}

export const gradle: Stack = {
  ...JVM,
  name: 'Gradle',
  markers: GRADLE_FILE,
  programs: ['gradle', 'gradlew', 'java'],
  detect(folder): Proposals {
    // A library that is built both ways would only run the same tests twice.
    if (folder.has('pom.xml') && !folder.has('gradlew')) return []
    if (folder.has('pom.xml') && folder.ciRuns(/\bmvnw?\b/) && !folder.ciRuns(/\bgradlew?\b/)) return []
    const run = `${folder.has('gradlew') ? './gradlew' : 'gradle'} --console=plain`
    const builds = folder.files.filter((file) => GRADLE_FILE.test(file))
    const marker = folder.find(GRADLE_FILE)
    return [
      when(!folder.mentions(/\bandroid\b/, ...builds) && marker, 'typecheck', `${run} testClasses`),
      when(
        folder.mentions(/checkstyle|spotless|detekt|ktlint|\bpmd\b|spotbugs/i, ...builds),
        'lint',
        `${run} check -x test`,
      ),
      // With the results of an earlier run still there, a task that has lost all its tests reads like one that passed.
      when(marker, 'unit', `${run} cleanTest test`),
      when(folder.mentions(/\bintegrationTest\b/, ...builds), 'e2e', `${run} integrationTest`),
    ]
  },
}

/** A plugin that is only reported on, given a version or left to a profile is not part of the build. */
function declares(folder: Folder, plugin: string): boolean {
  const build = folder.text('pom.xml').replace(/<!--.*?-->|<(reporting|pluginManagement|profiles)>.*?<\/\1>/gs, '')
  return build.includes(`>${plugin}<`)
}
